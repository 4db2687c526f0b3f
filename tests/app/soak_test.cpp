#include <malloc.h>

#include "app/window/actions.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/random.hpp"
#include "sim/scene/presets.hpp"
#include "tests/app/window_driver.hpp"

namespace gyro {

/// Unlike the resident memory, it leaves out what the allocator keeps after it was freed.
static std::string allocatedMemory() {
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 33
    const struct mallinfo2 heap = mallinfo2();
    return formatBytes(heap.uordblks + heap.hblkhd);
#else
    return "an unknown part";
#endif
}

/// A user who clicks, drags, types and presses keys at random, from a seed.
class Monkey : public WindowDriver {
protected:
    template <typename List>
    auto oneOf(const List& list) {
        return *std::next(list.begin(), static_cast<std::ptrdiff_t>(uniform() * 0.999999 *
                                                                    static_cast<double>(list.size())));
    }
    float uniform() { return static_cast<float>(RandomStream(seed, Purpose::Sample, draws_++).uniform()); }

    /// All but what leaves the window, asks for a file, or would keep a small machine busy for minutes.
    std::string anyControl() {
        std::vector<std::string> names;
        for (const auto& [name, area] : window().workspace().ui().landmarks) {
            const auto isIn = [&, &own = name](std::string_view part) {
                return own.find(part) != std::string::npos;
            };
            if (std::ranges::none_of(
                    split("Quit,Save,...,export,Present,Full "
                          "size,Measure,Compare,Lessons,count,.modes,cells,gigabytes,racers,found",
                          ','),
                    isIn))
                names.push_back(name);
        }
        return oneOf(names);
    }

    void act() {
        static const Words values{"0",   "1", "2",    "-1",   "0.5",  "7",     "1e-3", "30", "1e30",
                                  "nan", "",  "auto", "3 cm", "2 mT", "1 keV", "x##y", "Cu"};
        static const std::vector<ImGuiKeyChord> keys{ImGuiMod_Ctrl | ImGuiKey_Z,
                                                     ImGuiMod_Ctrl | ImGuiKey_Z,
                                                     ImGuiMod_Ctrl | ImGuiKey_Y,
                                                     ImGuiKey_Space,
                                                     ImGuiKey_R,
                                                     ImGuiKey_M,
                                                     ImGuiKey_F,
                                                     ImGuiKey_RightArrow,
                                                     ImGuiKey_LeftArrow,
                                                     ImGuiKey_K,
                                                     ImGuiKey_P,
                                                     ImGuiKey_O,
                                                     ImGuiKey_Delete,
                                                     ImGuiMod_Ctrl | ImGuiKey_D,
                                                     ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_C};
        const float kind = uniform();
        if (kind < 0.04F) return static_cast<void>(window().session().editor().open(oneOf(presets()).name));
        if (kind < 0.16F) return press(oneOf(keys));
        const Area area = areaOf(kind < 0.24F && shows("scene") ? "scene" : anyControl());
        const ImVec2 place = area.low + area.size() * ImVec2(uniform(), uniform());
        drag(place, kind < 0.4F ? place + ImVec2(uniform() - 0.5F, uniform() - 0.5F) * 120 : place);
        if (window().workspace().ui().filePrompt.isOpen()) return press(ImGuiKey_Escape);
        if (ImGui::GetIO().WantTextInput) enter(oneOf(values));
    }

    /// It must still answer. Returns the bytes in the device's arrays for the same small scene.
    std::size_t comeHome() {
        for (int i = 0; i < 2; ++i) press(ImGuiKey_Escape);
        window().workspace().closeLesson();
        window().workspace().layout().showsControls = true;
        window().session().editor().open("gyration");
        window().session().playback().setPaused(false);
        window().session().playback().setSpeed(60);
        EXPECT_TRUE(until([&] {
            return session().playback().isUpToDate() && snapshot().picture.particles == 12 &&
                   snapshot().steps > 10;
        }));
        return device().bytesInBuffers;
    }

    std::uint64_t seed =
        static_cast<std::uint64_t>(parseNumber(platform::environment("GYROLUME_SEED")).value_or(1));

private:
    std::uint64_t draws_ = 0;
};

GYRO_SUITE_OF(Monkey, Soak, Backend::Cpu, Backend::Cuda);

// One round, or as many as fit into GYROLUME_SOAK_MINUTES. Each prints the memory in use.
TEST_P(Soak, RandomEditsNeitherCrashNorHang) {
    const double seconds = 60 * parseNumber(platform::environment("GYROLUME_SOAK_MINUTES")).value_or(0);
    constexpr int kActionsEach = 60;
    open("gyration");
    const Stopwatch watch;
    for (int round = 1; !HasFailure() && (round == 1 || watch.seconds() < seconds); ++round) {
        window().session().editor().open(oneOf(presets()).name);
        for (int i = 0; i < kActionsEach; ++i) act();
        const std::size_t bytes = comeHome();
        fmt::print("{:6.0f} s, {:5} actions: {} resident, {} allocated, {} in arrays\n", watch.seconds(),
                   round * kActionsEach, formatBytes(platform::residentMemory()), allocatedMemory(),
                   formatBytes(bytes));
        std::fflush(stdout);
    }
    close();
    EXPECT_EQ(device().bytesInBuffers, 0U);
}

}  // namespace gyro
