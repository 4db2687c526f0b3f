#include "app/lessons/lesson_player.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/scene/compare.hpp"

namespace gyro {
namespace {

constexpr std::string_view kNotMeasured = "(not measured)";

bool isSameRun(const Scene& a, const Scene& b) {
    return !differ(a, b,
                   [](const SceneTable& /*table*/, const Key& key) { return key.role == Role::Physics; });
}

}  // namespace

LessonPlayer::LessonPlayer(Session& session, Lesson lesson, std::size_t firstStep, bool hurries)
    : session_(session), lesson_(std::move(lesson)), hurries_(hurries), usualSpeed_(session.usualSpeed()) {
    goTo(firstStep);
    session_.holdSpeed(true);
}

LessonPlayer::~LessonPlayer() {
    session_.bench().stop();
    session_.holdSpeed(false);
    session_.playback().keep(false);
    session_.playback().setPaused(false);
}

/// Whether the present step changes the very run that has just ended, which then stays on the screen.
bool LessonPlayer::goesOnFrom(std::size_t earlier) const {
    const LessonStep& before = lesson_.steps[earlier];
    Words settings = before.settings;
    std::ranges::copy(before.change, std::back_inserter(settings));
    return earlier + 1 == index_ && results_.contains(earlier) && !step().change.empty() &&
           step().scene == before.scene && step().settings == settings &&
           session_.playback().snapshot().hasEnded && written_ &&
           isSameRun(*written_, session_.editor().scene());
}

void LessonPlayer::goTo(std::size_t step) {
    const std::size_t earlier = std::exchange(index_, std::min(step, lesson_.steps.size() - 1));
    const LessonStep& now = this->step();
    Playback& playback = session_.playback();
    ++visits_;
    setUp_.clear();
    prediction_.reset();
    results_.erase(index_);
    hasDeparted_ = false;
    stage_ = now.runs || now.bench || !now.ask.empty() ? Stage::Asking : Stage::Explaining;
    session_.bench().stop();
    playback.keep(false);
    playback.setSpeed(now.runs && !hurries_ ? now.speed.value_or(usualSpeed_) : usualSpeed_);
    if (!goesOnFrom(earlier)) {
        // A run that would give the answer away waits. One that is about to be changed shows how it is
        // before.
        playback.setPaused(now.exhibit != Exhibit::Scene || now.runs);
        session_.editor().openForLesson(now.scene, now.settings);
        if (now.exhibit == Exhibit::Scene && !now.change.empty() && !hurries_) playback.runToEnd();
    }
    written_.reset();
    if (now.runs) session_.messages().attempt([&] { written_ = session_.editor().sceneWith(now.change); });
}

void LessonPlayer::runAsWritten() {
    const std::optional<std::size_t> predicted = prediction_;
    goTo(index_);
    prediction_ = predicted;
    start(false);
}

void LessonPlayer::finishRun() {
    const Snapshot& snapshot = session_.playback().snapshot();
    hasDeparted_ =
        !snapshot.timeline.marks.empty() || !written_ || !isSameRun(*written_, session_.editor().scene());
    if (!hasDeparted_) results_[index_] = figuresOf(snapshot);
}

void LessonPlayer::start(bool mayCompare) {
    if (session_.playback().isUpToDate()) setUp_ = fillIn(step().say);
    stage_ = step().runs || step().bench ? Stage::Running : Stage::Explaining;
    if (const std::optional<BenchOrder>& order = step().bench) return session_.bench().measure(*order);
    if (!step().runs) return;
    if (step().compares && mayCompare && session_.playback().isUpToDate()) session_.playback().keep(true);
    session_.playback().setSpeed(hurries_ ? INFINITY : step().speed.value_or(usualSpeed_));
    if (!session_.editor().runToEnd(step().change)) stage_ = Stage::Asking;
}

void LessonPlayer::update() {
    if (stage_ != Stage::Running) return;
    if (step().bench) {
        const Measurements& measurements = session_.bench().measurements();
        if (!measurements.running()) stage_ = measurements.wasCompleted() ? Stage::Explaining : Stage::Asking;
    } else if (!session_.playback().isRunningToEnd()) {
        const bool isRefused = session_.messages().current().value_or(Message{}).isError;
        const bool hasEnded =
            !isRefused && session_.playback().isUpToDate() && session_.playback().snapshot().hasEnded;
        if (hasEnded) finishRun();
        stage_ = hasEnded ? Stage::Explaining : Stage::Asking;
    }
}

void LessonPlayer::forward() {
    if (stage_ == Stage::Asking) return start(true);
    if (stage_ == Stage::Explaining && !isAtEnd()) goTo(index_ + 1);
}

void LessonPlayer::back() {
    const bool hasBegun = stage_ != Stage::Asking && (step().runs || step().bench || !step().ask.empty());
    goTo(hasBegun || index_ == 0 ? index_ : index_ - 1);
}

void LessonPlayer::predict(std::size_t choice) {
    if (stage_ == Stage::Asking && choice < step().choices.size()) prediction_ = choice;
}

double LessonPlayer::progress() const {
    const Snapshot& snapshot = session_.playback().snapshot();
    return session_.playback().isUpToDate() ? std::min(1.0, snapshot.time / snapshot.scales.duration) : 0;
}

Figure LessonPlayer::figureFor(const Term& term, std::span<const BenchRow> rows) const {
    if (!term.row.empty()) {
        // Two benchmarks may have rows of one name, so the latest step's that fits is meant.
        std::size_t last = index_;
        const auto measures = [&](const LessonStep& other) {
            return other.bench && other.bench->wants(term.row);
        };
        while (last > 0 && !measures(lesson_.steps[last])) --last;
        std::vector<BenchRow> ofBench;
        std::ranges::copy_if(rows, std::back_inserter(ofBench),
                             [name = lesson_.steps[last].bench.value_or(BenchOrder{}).name](
                                 const BenchRow& row) { return row.bench == name; });
        return figureOf(ofBench, term);
    }
    if (term.name == "gpu") return {NAN, session_.bench().measurements().gpuLabel()};
    const auto named = std::ranges::find(lesson_.steps, term.step, &LessonStep::name);
    const std::size_t index =
        term.step.empty() ? index_ : static_cast<std::size_t>(named - lesson_.steps.begin());
    if (results_.contains(index)) return results_.at(index).at(term.name);
    return term.step.empty() && session_.playback().isUpToDate()
               ? figuresOf(session_.playback().snapshot()).at(term.name)
               : Figure{};
}

std::vector<Phrase> LessonPlayer::fillIn(const std::string& text, std::span<const BenchRow> rows) const {
    std::vector<Phrase> phrases = phrasesOf(text);
    for (Phrase& phrase : phrases) {
        if (!phrase.isFigure) continue;
        const std::vector<Term> terms = termsOf(phrase.text);
        Figure figure = figureFor(terms.front(), rows);
        if (terms.size() > 1) figure = ratioOf(figure, figureFor(terms.back(), rows));
        phrase.text = figure.text.empty() ? std::string(kNotMeasured) : figure.text;
    }
    return phrases;
}

std::vector<std::string> LessonPlayer::mistakes() const {
    const Measurements& measurements = session_.bench().measurements();
    std::vector<std::string> found;
    const auto check = [&](const std::string& text, std::span<const BenchRow> rows) {
        for (const Phrase& phrase : phrasesOf(text)) {
            if (phrase.isFigure && fillIn("{" + phrase.text + "}", rows)[1].text == kNotMeasured)
                found.push_back(
                    fmt::format("{}: {{{}}} was not measured.", lesson_.places.at(phrase.text), phrase.text));
        }
    };
    for (const std::string& text : {step().say, step().ask, step().explain})
        check(text, measurements.ofGpu());
    if (session_.playback().backend() == Backend::Cuda)
        return found;  // Rows that only a CPU has are not known here.
    check(step().explainCpu, measurements.live());
    const BenchOrder ordered = step().bench.value_or(BenchOrder{});
    for (const std::string& words : ordered.only) {
        const auto isMeant = [order = BenchOrder{"", {words}, {}, true}](const BenchRow& row) {
            return order.wants(row.variant);
        };
        if (std::ranges::none_of(measurements.live(), isMeant) &&
            std::ranges::none_of(measurements.recorded(), isMeant))
            found.push_back(fmt::format("{}: no row begins with \"{}\".", lesson_.places.at(words), words));
    }
    return found;
}

std::vector<Phrase> LessonPlayer::explanation() const {
    if (hasDeparted_)
        return {
            {"You have changed the scene, so this is not the run that the lesson explains. Explore it, or "
             "run the step as it is written."}};
    std::vector<Phrase> phrases = fillIn(step().explain);
    if (session_.playback().backend() == Backend::Cuda || step().explainCpu.empty()) return phrases;
    std::ranges::move(fillIn("\n" + step().explainCpu, session_.bench().measurements().live()),
                      std::back_inserter(phrases));
    return phrases;
}

}  // namespace gyro
