#include "tests/app/window_driver.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

namespace gyro {

void WindowDriver::SetUp() {
    OnBackend::SetUp();
    if (!IsSkipped() && !useTestDisplay()) GTEST_SKIP() << "No Xvfb.";
}

void WindowDriver::open(const std::string& scene, const std::vector<std::string>& settings, Device* other) {
    close();
    WindowOptions options;
    options.scene = scene;
    options.settings = settings;
    options.size = {1280, 720};
    options.remembers = true;
    window_ =
        std::make_unique<Window>(other != nullptr ? *other : device(), loadScene(scene, settings), options);
    // The test's mouse stands in for the display's, which stays where it is.
    ImGui_ImplGlfw_CursorEnterCallback(window_->handle(), 1);
    ASSERT_TRUE(untilApplied());
    frames(2);
}

Area WindowDriver::areaOf(const std::string& landmark) {
    if (!shows(landmark)) throw Error("the window does not show \"{}\"", landmark);
    return window_->workspace().ui().landmarks.at(landmark);
}

void WindowDriver::frames(int count) {
    for (int i = 0; i < count; ++i) {
        ImGui::GetIO().AddMousePosEvent(mouse_.x, mouse_.y);
        window_->frame();
    }
}

testing::AssertionResult WindowDriver::until(const std::function<bool()>& condition) {
    return eventually([&] {
        frames(1);
        return condition();
    });
}

void WindowDriver::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button, int moves) {
    mouse_ = from;
    frames(2);
    ImGui::GetIO().AddMouseButtonEvent(button, true);
    frames(1);
    for (int move = 1; move <= moves && to != from; ++move) {
        mouse_ = from + (to - from) * (static_cast<float>(move) / static_cast<float>(moves));
        frames(3);
    }
    ImGui::GetIO().AddMouseButtonEvent(button, false);
    frames(3);
}

void WindowDriver::click(const std::string& landmark) {
    const ImVec2 place = areaOf(landmark).center();
    drag(place, place);
}

void WindowDriver::press(ImGuiKeyChord keys) {
    for (const bool down : {true, false}) {
        for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift})
            ImGui::GetIO().AddKeyEvent(modifier, down && (keys & modifier) != 0);
        ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_), down);
        frames(1);
    }
    frames(1);
}

void WindowDriver::drop(const std::string& file) {
    const GLFWdropfun callback = glfwSetDropCallback(window_->handle(), nullptr);
    glfwSetDropCallback(window_->handle(), callback);
    const char* path = file.c_str();
    callback(window_->handle(), 1, &path);
    frames(2);
}

Image WindowDriver::capture() {
    Image image;
    window_->frame([&] { image = readPixels({1280, 720}); });
    return image;
}

void WindowDriver::enter(const std::string& text) {
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    frames(1);
    press(ImGuiKey_Enter);
}

void WindowDriver::type(const std::string& landmark, const std::string& text) {
    click(landmark);
    enter(text);
}

void WindowDriver::add(const std::string& label) {
    click("Add");
    click("add " + label);
    EXPECT_TRUE(untilApplied());
    frames(2);
}

void WindowDriver::choose(const std::string& list, const std::string& item) {
    click(list);
    click(list + "=" + item);
}

int WindowDriver::pixelsThatChange(int apart) {
    const Image before = capture();
    frames(apart);
    const Image after = capture();
    const Area scene = areaOf("scene");
    int changed = 0;
    for (auto y = static_cast<std::size_t>(720 - scene.high.y);
         y < static_cast<std::size_t>(720 - scene.low.y); ++y) {
        for (auto x = static_cast<std::size_t>(scene.low.x); x < static_cast<std::size_t>(scene.high.x);
             ++x) {
            const std::size_t green = 3 * (y * 1280 + x) + 1;
            if (std::abs(before.pixels[green] - after.pixels[green]) > 24) ++changed;
        }
    }
    return changed;
}

}  // namespace gyro
