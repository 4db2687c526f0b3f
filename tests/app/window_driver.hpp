#pragma once

#include "app/window/window.hpp"
#include "render/image.hpp"
#include "tests/support/process.hpp"

namespace gyro {

/// Opens the real window on a test display, and works it by mouse and keyboard.
class WindowDriver : public OnBackend {
protected:
    void SetUp() override;

    void open(const std::string& scene, const std::vector<std::string>& settings = {},
              Device* other = nullptr);
    void close() { window_.reset(); }

    Session& session() const { return window_->session(); }
    const Snapshot& snapshot() const { return session().playback().snapshot(); }
    Window& window() { return *window_; }
    bool shows(const std::string& landmark) const {
        return window_->workspace().ui().landmarks.contains(landmark);
    }
    Area areaOf(const std::string& landmark);

    void frames(int count);

    /// Draws frames until `condition` holds.
    testing::AssertionResult until(const std::function<bool()>& condition);
    testing::AssertionResult untilApplied() {
        return until([this] { return session().playback().isUpToDate(); });
    }

    void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left, int moves = 1);
    void click(const std::string& landmark);
    void press(ImGuiKeyChord keys);
    void drop(const std::string& file);
    Image capture();

    /// Types into the field that has the keyboard, and presses Enter.
    void enter(const std::string& text);
    void type(const std::string& landmark, const std::string& text);
    /// Picks an entry of the Add menu, and waits for the thing.
    void add(const std::string& label);
    void choose(const std::string& list, const std::string& item);

    /// How many of the scene's pixels differ plainly between two frames, `apart` frames from each other.
    int pixelsThatChange(int apart);

private:
    std::unique_ptr<Window> window_;
    ImVec2 mouse_;
};

#define GYRO_WINDOW_SUITE(Suite) GYRO_SUITE_OF(WindowDriver, Suite, Backend::Cpu, Backend::Cuda)

}  // namespace gyro
