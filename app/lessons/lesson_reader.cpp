#include "app/lessons/lesson.hpp"

#include <algorithm>

#include "app/lessons/figures.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/schema/toml_text.hpp"

namespace gyro {
namespace {

/// Lines of a paragraph are joined, so that a file can wrap its text anywhere.
std::string reflowed(std::string_view text) {
    std::string joined;
    std::string_view gap;
    for (const std::string_view line : splitLines(trim(text))) {
        if (trim(line).empty()) {
            gap = "\n";
        } else {
            joined.append(std::exchange(gap, " ")).append(trim(line));
        }
    }
    return joined;
}

class LessonReader {
public:
    LessonReader(std::string_view text, std::string source, std::filesystem::path folder)
        : text_(text), source_(std::move(source)), folder_(std::move(folder)) {}

    Lesson read() {
        const toml::table table = parseToml(text_, source_);
        if (const toml::node* format = table.get("format");
            format != nullptr && format->value<double>() != kLessonFormat)
            refuse(*format, fmt::format("format must be the number {}. A higher one needs a newer gyrolume.",
                                        kLessonFormat));
        checkKeys(table, {"format", "title", "topic", "summary", "step"});
        lesson_ = {words(table, "title"), words(table, "topic"), words(table, "summary"), {}, {}};
        if (lesson_.title.empty()) refuse(table, "a lesson needs a title.");
        if (lesson_.topic.empty()) lesson_.topic = "Other";
        const toml::node* steps = table.get("step");
        if (steps == nullptr || !steps->is_array_of_tables())
            refuse(steps != nullptr ? *steps : table, "a lesson needs steps, each written as [[step]].");
        for (const toml::node& step : *steps->as_array()) readStep(*step.as_table());
        return lesson_;
    }

private:
    /// With a `part`, the line of the node's text that holds it.
    std::string placeOf(const toml::node& node, std::string_view part = "") const {
        const std::vector<std::string_view> lines = splitLines(text_);
        std::size_t line = std::max<std::size_t>(node.source().begin.line, 1);
        for (std::size_t i = line;
             !part.empty() && i <= std::min<std::size_t>(node.source().end.line, lines.size()); ++i) {
            if (lines[i - 1].find(part) == std::string_view::npos) continue;
            line = i;
            break;
        }
        return fmt::format("{}:{}", source_, line);
    }

    [[noreturn]] void refuse(const toml::node& node, std::string_view complaint) const {
        throw InputError("{}: {}", placeOf(node), complaint);
    }

    void checkKeys(const toml::table& table, const std::vector<std::string>& known) const {
        for (const auto& [key, node] : table) {
            if (std::ranges::count(known, key.str()) == 0)
                refuse(node,
                       fmt::format("unknown key {}.{}", inQuotes(key.str()), suggest(key.str(), known)));
        }
    }

    std::string words(const toml::table& table, std::string_view key) const {
        const toml::node* node = table.get(key);
        if (node != nullptr && !node->is_string())
            refuse(*node, fmt::format("{} needs a text in quotes.", key));
        return node != nullptr ? reflowed(node->as_string()->get()) : "";
    }

    /// `check` sees each new item, and may change it.
    std::vector<std::string> list(const toml::table& table, std::string_view key,
                                  std::vector<std::string> items = {},
                                  const std::function<void(std::string&)>& check = {}) const {
        const toml::node* node = table.get(key);
        if (node == nullptr) return items;
        if (!node->is_array())
            refuse(*node, fmt::format(R"({} needs a list of texts, such as ["a", "b"].)", key));
        for (const toml::node& item : *node->as_array()) {
            if (!item.is_string()) refuse(item, fmt::format("each item of {} needs quotes.", key));
            items.push_back(item.as_string()->get());
            if (check) atPlace(placeOf(item), [&] { check(items.back()); });
        }
        return items;
    }

    /// Adds a step's settings to `earlier` ones. Each must be sound by itself, and then all together.
    std::vector<std::string> settings(const toml::table& table, std::string_view key,
                                      const std::string& scene,
                                      const std::vector<std::string>& earlier) const {
        // The keys of a field part depend on its type, which an earlier setting may have given.
        Scene base = loadScene(scene, earlier).scene;
        std::vector<std::string> all = list(table, key, earlier, [&](std::string& item) {
            const std::string_view setting = item;
            const std::size_t equals = setting.find('=');
            if (equals == std::string_view::npos) throw InputError("{} is not KEY=VALUE.", inQuotes(setting));
            const std::string_view value = trim(setting.substr(equals + 1));
            if (value.empty()) return;
            const Parameter parameter = parameterFor(trim(setting.substr(0, equals)), base);
            const Value parsed = atPlace(parameter.key, [&] { return parseValue(parameter, value); });
            if (parameter.name == "type") parameter.set(base, parsed);
            if (parameter.kind == Kind::Path)
                item = parameter.key + "=" +
                       std::filesystem::absolute(folder_ / std::get<std::string>(parsed)).string();
        });
        if (table.contains(key)) atPlace(placeOf(*table.get(key)), [&] { loadScene(scene, all); });
        return all;
    }

    void readScene(const toml::table& table, LessonStep& step) {
        if (const std::string scene = words(table, "scene"); !scene.empty()) {
            scene_ = findPreset(scene) != nullptr ? scene : (folder_ / scene).string();
            atPlace(placeOf(*table.get("scene")), [&] { loadScene(scene_); });
            settings_.clear();
        }
        step.scene = scene_;
        step.settings = settings(table, "set", scene_, settings_);
        settings_ = settings(table, "change", scene_, step.settings);
        step.change.assign(settings_.begin() + std::ssize(step.settings), settings_.end());
        step.point = words(table, "point");
        if (!step.point.empty())
            atPlace(placeOf(*table.get("point")),
                    [&] { parameterFor(step.point, loadScene(scene_, step.settings).scene); });
    }

    void readQuestion(const toml::table& table, LessonStep& step) const {
        step.choices = list(table, "choices", {}, [](const std::string& choice) {
            if (choice.find('{') != std::string::npos)
                throw InputError("a choice is plain text, and takes no figures.");
        });
        if (step.choices.size() > 9) refuse(*table.get("choices"), "a question has at most nine choices.");
        if (!step.choices.empty() && !table.contains("ask"))
            refuse(*table.get("choices"), "choices need a question: ask = \"...\".");
        const toml::node* answer = table.get("answer");
        if (answer == nullptr) return;
        const std::int64_t number = answer->value_exact<std::int64_t>().value_or(0);
        if (number < 1 || number > std::ssize(step.choices))
            refuse(*answer,
                   fmt::format("answer is the number of the right choice, counted from 1, and there {} {}.",
                               step.choices.size() == 1 ? "is" : "are",
                               formatCount(std::ssize(step.choices), "choice")));
        step.answer = static_cast<std::size_t>(number - 1);
    }

    void readAction(const toml::table& table, LessonStep& step) {
        const toml::node* run = table.get("run");
        if (run != nullptr && !run->is_boolean())
            refuse(*run, "run is true or false. The scene's run.duration says for how long.");
        step.runs = run != nullptr ? run->as_boolean()->get() : !step.change.empty();
        if (run != nullptr && !step.runs && !step.change.empty())
            refuse(*run, "a change needs its run. Use set for what holds from the start.");
        if (const toml::node* speed = table.get("speed")) {
            step.speed = speed->value<double>();
            if (!(step.speed >= 1.0)) refuse(*speed, "speed is in steps a second, and at least 1.");
        }
        if (const std::string name = words(table, "bench"); !name.empty()) {
            atPlace(placeOf(*table.get("bench")), [&] { benchmarkCalled(name); });
            if (step.runs)
                refuse(*table.get("bench"), "a step runs either its scene or a benchmark, not both.");
            step.bench = BenchOrder{name, list(table, "rows"), {}, true};
            for (const std::string& row : step.bench->only)
                lesson_.places.try_emplace(row, placeOf(*table.get("rows"), row));
            step.exhibit = name == "launch" ? Exhibit::Launch : Exhibit::Bench;
        } else if (table.contains("rows")) {
            refuse(*table.get("rows"), "rows need a benchmark: bench = \"...\".");
        }
        if (const std::string show = words(table, "show"); !show.empty()) {
            if (show != "threads" && show != "scene")
                refuse(*table.get("show"), R"(show is "scene" or "threads".)");
            step.exhibit = show == "threads" ? Exhibit::Threads : Exhibit::Scene;
        }
    }

    /// Each item is NAME=TEXT.
    void readPairs(const toml::table& table, std::string_view key,
                   const std::function<void(const std::string&, const std::string&)>& take) const {
        list(table, key, {}, [&](std::string_view item) {
            const std::size_t equals = item.find('=');
            if (equals == std::string_view::npos) throw InputError("{} is not NAME=TEXT.", inQuotes(item));
            take(std::string(trim(item.substr(0, equals))), std::string(trim(item.substr(equals + 1))));
        });
    }

    void readExhibit(const toml::table& table, LessonStep& step) const {
        if (const toml::node* compare = table.get("compare")) {
            if (!compare->is_boolean()) refuse(*compare, "compare is true or false.");
            step.compares = compare->as_boolean()->get();
            if (step.compares && step.change.empty())
                refuse(*compare, "compare needs a change to compare with.");
        }
        if (!words(table, "code").empty()) step.code = trim(table.get("code")->as_string()->get());
        readPairs(table, "labels", [&](const std::string& variant, const std::string& label) {
            step.labels[variant] = label;
        });
        readPairs(table, "memory", [&](const std::string& name, const std::string& content) {
            Words known(kMemoryKinds.size());
            std::ranges::transform(kMemoryKinds, known.begin(), &MemoryKind::name);
            const auto found = std::ranges::find(known, name);
            if (found == known.end())
                throw InputError("there is no memory {}.{}", inQuotes(name), suggest(name, known));
            step.memory.emplace_back(kMemoryKinds.at(static_cast<std::size_t>(found - known.begin())),
                                     content);
        });
    }

    /// A text may use what its own step measures only if it comes `afterRun`.
    std::string textWithFigures(const toml::table& table, std::string_view key, const LessonStep& step,
                                bool afterRun) {
        std::string text = words(table, key);
        if (text.empty()) return text;
        const toml::node& node = *table.get(key);
        for (const Phrase& phrase : atPlace(placeOf(node), [&] { return phrasesOf(text); })) {
            if (!phrase.isFigure) continue;
            lesson_.places.try_emplace(phrase.text, placeOf(node, "{" + phrase.text));
            atPlace(placeOf(node, "{" + phrase.text), [&] {
                for (const Term& term : termsOf(phrase.text)) checkTerm(term, step, afterRun);
            });
        }
        return text;
    }

    void checkTerm(const Term& term, const LessonStep& step, bool afterRun) const {
        const auto measures = [&](const LessonStep& other) {
            return other.bench && other.bench->wants(term.row);
        };
        if (!term.row.empty() && !(afterRun && measures(step)) &&
            std::ranges::none_of(lesson_.steps, measures))
            throw InputError("no step so far measures a row {}.", inQuotes(term.row));
        const auto isNamed = [&](const LessonStep& other) { return other.name == term.step && other.runs; };
        if (!term.step.empty() && std::ranges::none_of(lesson_.steps, isNamed))
            throw InputError("no earlier step that runs has the name {}.", inQuotes(term.step));
    }

    void readStep(const toml::table& table) {
        checkKeys(table, {"name",    "title",   "scene",       "set",     "point", "say",    "ask",
                          "choices", "answer",  "change",      "run",     "speed", "bench",  "rows",
                          "show",    "explain", "explain_cpu", "compare", "code",  "memory", "labels"});
        LessonStep step;
        step.name = words(table, "name");
        step.title = words(table, "title");
        if (step.title.empty()) refuse(table, "a step needs a title.");
        if (!step.name.empty() && std::ranges::count(lesson_.steps, step.name, &LessonStep::name) > 0)
            refuse(*table.get("name"),
                   fmt::format("an earlier step has the name {} too.", inQuotes(step.name)));
        readScene(table, step);
        readQuestion(table, step);
        readAction(table, step);
        readExhibit(table, step);
        step.say = textWithFigures(table, "say", step, false);
        step.ask = textWithFigures(table, "ask", step, false);
        step.explain = textWithFigures(table, "explain", step, true);
        step.explainCpu = textWithFigures(table, "explain_cpu", step, true);
        lesson_.steps.push_back(std::move(step));
    }

    std::string_view text_;
    std::string source_;
    std::filesystem::path folder_;
    Lesson lesson_;
    std::string scene_ = "gyration";
    std::vector<std::string> settings_;
};

}  // namespace

Lesson parseLesson(std::string_view text, const std::string& source, const std::filesystem::path& folder) {
    return LessonReader(text, source, folder).read();
}

}  // namespace gyro
