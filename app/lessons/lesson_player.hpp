#pragma once

#include "app/lessons/figures.hpp"
#include "app/lessons/lesson.hpp"
#include "app/model/session.hpp"

namespace gyro {

/// Takes a session through a lesson. It draws nothing, so that a lesson can also be walked with no window.
class LessonPlayer {
public:
    enum class Stage : std::uint8_t { Asking, Running, Explaining };

    /// With `hurries`, runs go as fast as they can.
    LessonPlayer(Session& session, Lesson lesson, std::size_t firstStep = 0, bool hurries = false);
    LessonPlayer(const LessonPlayer&) = delete;
    LessonPlayer& operator=(const LessonPlayer&) = delete;
    ~LessonPlayer();

    /// Call after each update of the session.
    void update();

    /// From the question to the run, and from the explanation to the next step. It does not cut a run short.
    void forward();
    void back();
    void goTo(std::size_t step);
    void predict(std::size_t choice);

    const Lesson& lesson() const { return lesson_; }
    const LessonStep& step() const { return lesson_.steps[index_]; }
    std::size_t index() const { return index_; }
    Stage stage() const { return stage_; }
    bool isAtEnd() const { return stage_ == Stage::Explaining && index_ + 1 == lesson_.steps.size(); }
    std::optional<std::size_t> prediction() const { return prediction_; }

    /// Counts the times that a step was entered.
    std::uint64_t visits() const { return visits_; }
    /// Whether the user has changed the physics, so that the step's answer and explanation are not about its
    /// run.
    bool hasDeparted() const { return hasDeparted_; }
    /// Takes the user's changes back, and runs the step.
    void runAsWritten();

    /// Of the scene's run, from 0 to 1.
    double progress() const;

    /// Once the step is explained: its figures and rows that nothing measured, each with its line.
    std::vector<std::string> mistakes() const;

    /// `text` with its figures filled in. Rows are the GPU's, live or recorded.
    std::vector<Phrase> fillIn(const std::string& text) const {
        return fillIn(text, session_.bench().measurements().ofGpu());
    }

    /// What the step says first. Once it has been run, its figures stay those of before.
    std::vector<Phrase> setUp() const {
        return stage_ == Stage::Asking || setUp_.empty() ? fillIn(step().say) : setUp_;
    }

    /// The step's explanation, and after it what is said of the CPU where that is the back end.
    std::vector<Phrase> explanation() const;

private:
    std::vector<Phrase> fillIn(const std::string& text, std::span<const BenchRow> rows) const;
    Figure figureFor(const Term& term, std::span<const BenchRow> rows) const;
    void start(bool mayCompare);
    void finishRun();
    bool goesOnFrom(std::size_t earlier) const;

    Session& session_;
    Lesson lesson_;
    bool hurries_;
    double usualSpeed_;
    std::size_t index_ = 0;
    Stage stage_ = Stage::Asking;
    std::optional<std::size_t> prediction_;
    std::uint64_t visits_ = 0;
    std::optional<Scene> written_;  ///< What the step runs if the user changes nothing.
    bool hasDeparted_ = false;
    std::vector<Phrase> setUp_;
    std::map<std::size_t, Figures> results_;  ///< By step.
};

}  // namespace gyro
