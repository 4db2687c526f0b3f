#include <fmt/format.h>

#include <thread>

#include "app/cli/commands.hpp"
#include "app/lessons/lesson_player.hpp"
#include "app/window/window.hpp"
#include "sim/base/error.hpp"

namespace gyro {
namespace {

void printLessons() {
    std::string topic;
    for (const LessonEntry& entry : listLessons()) {
        if (entry.topic != topic) fmt::print("{}{}\n", topic.empty() ? "" : "\n", entry.topic);
        topic = entry.topic;
        fmt::print("  {:<14} {}\n", entry.name,
                   entry.problem.empty() ? entry.title + ". " + entry.summary : entry.problem);
    }
    fmt::print("\n\"gyrolume lesson NAME\" opens one.\n");
}

void printPhrases(const std::vector<Phrase>& phrases) {
    std::string text;
    for (const Phrase& phrase : phrases) text += phrase.text;
    if (!text.empty()) fmt::print("{}\n", text);
}

/// Runs every step with no window, and prints what a class would read.
void walkLesson(Device& device, const Lesson& lesson, const Options& options) {
    Session session(device, loadScene(lesson.steps.front().scene, lesson.steps.front().settings), options,
                    false);
    LessonPlayer player(session, lesson, 0, true);
    const auto waitWhile = [&](const std::function<bool()>& isBusy) {
        for (; isBusy(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
            session.update(INFINITY);
            player.update();
            if (const std::optional<Message>& message = session.messages().current();
                message && message->isError)
                throw InputError("step {}: {}", player.index() + 1, message->text);
        }
    };
    fmt::print("{}\n", lesson.title);
    std::string mistakes;
    for (const LessonStep& step : lesson.steps) {
        waitWhile([&] { return !session.playback().isUpToDate(); });
        fmt::print("\n{}. {}\n", player.index() + 1, step.title);
        printPhrases(player.fillIn(step.say));
        printPhrases(player.fillIn(step.ask));
        for (std::size_t i = 0; i < step.choices.size(); ++i)
            fmt::print("  {} {}\n", i == step.answer ? '*' : '-', step.choices[i]);
        if (player.stage() == LessonPlayer::Stage::Asking) player.forward();
        waitWhile([&] { return player.stage() != LessonPlayer::Stage::Explaining; });
        printPhrases(player.explanation());
        for (const std::string& mistake : player.mistakes())
            mistakes += (mistakes.empty() ? "" : "\n") + mistake;
        for (const std::string& warning : session.playback().snapshot().warnings)
            fmt::print("Warning: {}\n", warning);
        std::fflush(stdout);
        player.forward();
    }
    for (const BenchRow& row : session.bench().measurements().live()) {
        if (!row.correct.value_or(true))
            throw Error("bench {} gave a wrong result for {}.", row.bench, row.variant);
    }
    if (!mistakes.empty()) throw InputError("{}", mistakes);
}

}  // namespace

void lesson(const Options& options) {
    if (options.lesson.empty()) return printLessons();
    if (!options.settings.empty())
        throw InputError("--set: a lesson sets its own scenes. Change them in its file.");
    const Lesson loaded = loadLesson(options.lesson);
    Options first = options;
    first.scene = loaded.steps.front().scene;
    first.settings = loaded.steps.front().settings;
    if (!options.walks) return openWindow(first);
    walkLesson(*openDevice(options.backend, options.threads), loaded, first);
}

}  // namespace gyro
