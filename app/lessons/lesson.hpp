#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>

#include "sim/bench/benches.hpp"

namespace gyro {

inline constexpr int kLessonFormat = 1;

/// What takes the place of the scene in the middle of the window.
enum class Exhibit : std::uint8_t { Scene, Bench, Launch, Threads };

/// One kind of a GPU's memory, for a lesson's diagram.
struct MemoryKind {
    const char *name, *title;
    bool isOnChip;
};

inline constexpr auto kMemoryKinds =
    std::to_array<MemoryKind>({{"global", "Global memory: gigabytes, slow", false},
                               {"local", "Local memory: global, but private", false},
                               {"cache", "Caches: on the chip", true},
                               {"constant", "Constant memory: 64 kB, cached", true},
                               {"code", "Instruction cache: on the chip", true},
                               {"shared", "Shared memory: one for each block", true},
                               {"registers", "Registers: each thread's own", true}});

/// docs/lessons.md describes the keys.
struct LessonStep {
    std::string name, title;

    /// With what earlier steps of the same scene have set and changed.
    std::string scene;
    std::vector<std::string> settings;

    std::string point;
    std::string say, ask, explain, explainCpu;
    std::vector<std::string> choices;
    std::optional<std::size_t> answer;  ///< Counted from 0.

    std::vector<std::string> change;
    bool runs = false;
    std::optional<double> speed;
    std::optional<BenchOrder> bench;
    Exhibit exhibit = Exhibit::Scene;
    bool compares = false;

    std::string code;
    std::vector<std::pair<MemoryKind, std::string>> memory;  ///< Each with what it holds.
    std::map<std::string, std::string> labels;               ///< By the variant that they stand for.
};

struct Lesson {
    std::string title, topic, summary;
    std::vector<LessonStep> steps;

    /// Where each figure and each of `rows` stands, for what is only found wrong once a benchmark has run.
    std::map<std::string, std::string> places;
};

/// Refuses any mistake with its line. Scene files are sought in `folder`.
Lesson parseLesson(std::string_view text, const std::string& source, const std::filesystem::path& folder);

/// A lesson that is on offer. One with a mistake is listed with that.
struct LessonEntry {
    std::string name;
    std::string title, topic, summary, problem;
};

/// The built-in lessons and those in the lesson folders, in the order of their files' names. They are read
/// anew each time, so that a teacher's edit needs no restart.
std::vector<LessonEntry> listLessons();

Lesson loadLesson(const std::string& fileOrName);

}  // namespace gyro
