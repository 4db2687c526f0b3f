#include "app/lessons/figures.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/diagnostics/flow_tables.hpp"

namespace gyro {
namespace {

Figure inUnit(double value, Unit unit) {
    return {value, std::isfinite(value) ? formatQuantity(value, unit) : ""};
}

Figure plainly(double value, std::string_view unit = "") {
    return {value,
            std::isfinite(value) ? std::string(trim(formatPlainly(value) + " " + std::string(unit))) : ""};
}

Figure asShare(double share) {
    if (!std::isfinite(share)) return {};
    if (share != 0 && std::fabs(share) < 1e-5) return plainly(share);
    return {share, formatPlainly(100 * share) + "%"};
}

/// Over the last two fifths of the history: the means, half the lift's range, and how often it rises through
/// its mean.
void addShedding(Figures& figures, std::span<const FlowSample> history) {
    const double end = history.empty() ? 0 : history.back().time;
    const std::span late(std::ranges::lower_bound(history, 0.6 * end, {}, &FlowSample::time), history.end());
    Tally lift;
    Tally drag;
    for (const FlowSample& sample : late) {
        lift.add(sample.cl);
        drag.add(sample.cd);
    }
    figures["lift_swing"] = plainly((lift.max - lift.min) / 2);
    figures["mean_lift"] = plainly(lift.mean());
    figures["mean_drag"] = plainly(drag.mean());
    figures["strouhal"] = plainly(sheddingFrequencyOf(late));
}

void addEmission(Figures& figures, const Snapshot& snapshot) {
    const EmissionTotals& totals = snapshot.emission;
    double path = 0;
    double deposited = 0;
    for (const RegionTotals& region : totals.regions) {
        path += region.path;
        deposited += region.deposited;
    }
    const double secondaries = totals.photons(totals.secondaries());
    const auto countIfOfK = [](const LineTotal& line) {
        return line.name.find(" K") != std::string::npos ? line.count : 0;
    };
    const auto line = std::ranges::max_element(totals.lines, {}, countIfOfK);
    const bool hasLine = line != totals.lines.end() && countIfOfK(*line) > 0;
    figures.insert(
        {{"secondaries", plainly(secondaries)},
         {"secondaries_each", plainly(secondaries / static_cast<double>(snapshot.picture.particles))},
         {"secondaries_per_cm", plainly(secondaries / (100 * path))},
         {"secondaries_per_mev", plainly(secondaries / (deposited / (1e6 * kElectronVolt)))},
         {"deposited_each", inUnit(deposited / static_cast<double>(snapshot.picture.particles), Unit::Joule)},
         {"k_line", {NAN, hasLine ? line->name : ""}},
         {"k_line_energy", hasLine ? inUnit(line->energy * kElectronVolt, Unit::Joule) : Figure{}}});
}

/// The ring's radius is half of the cloud's greatest width. e/m follows from it as in the classroom, without
/// relativity.
void addRing(Figures& figures, const Snapshot& snapshot) {
    double radius = 0;
    for (const Tally& offset : snapshot.moments.offset)
        radius = std::max(radius, (offset.max - offset.min) / 2);
    const double volts = snapshot.moments.kinetic.mean() * snapshot.picture.restEnergy / kElementaryCharge;
    const double ratio = 2 * volts / square(snapshot.moments.field.mean() * radius);
    figures["ring_radius"] = inUnit(radius, Unit::Metre);
    figures["mean_field"] = inUnit(snapshot.moments.field.mean(), Unit::Tesla);
    figures["charge_over_mass"] = {
        ratio, std::isfinite(ratio) ? replaceAll(fmt::format("{:.3g} C/kg", ratio), "e+", "e") : ""};
}

/// Of the first detector, along its own x.
void addHits(Figures& figures, const Snapshot& snapshot) {
    figures["hits"] = figures["hits_back"] = figures["hit_place"] = figures["hit_spread"] = {};
    if (snapshot.picture.detectors.empty()) return;
    const DetectorPicture& detector = *snapshot.picture.detectors.front();
    const auto columns = static_cast<double>(detector.profile.size());
    std::array<double, 3> sums{};
    double back = 0;
    for (double column = 0.5; const double count : detector.profile) {
        const double x = detector.solid.half.x * (2 * column++ / columns - 1);
        if (std::fabs(x) > detector.solid.half.x / 2) back += count;
        sums = {sums[0] + count, sums[1] + count * x, sums[2] + count * x * x};
    }
    const double mean = sums[1] / sums[0];
    const double place = dot(detector.solid.center, detector.solid.rotation.x) + mean;
    figures["hits"] = plainly(sums[0]);
    if (detector.solid.shape == Shape::Sphere) figures["hits_back"] = plainly(back);
    figures["hit_place"] = {place, std::isfinite(place) ? formatQuantity(place, Unit::Metre, 4) : ""};
    figures["hit_spread"] = inUnit(std::sqrt(sums[2] / sums[0] - mean * mean), Unit::Metre);
}

const std::vector<std::string>& rowFields() {
    static const std::vector<std::string> fields{"seconds",   "rate",        "share",        "error",
                                                 "device",    "result",      "threads",      "blocks",
                                                 "registers", "local_bytes", "shared_bytes", "occupancy",
                                                 "limit",     "processors",  "warps_each"};
    return fields;
}

Term termOf(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const std::size_t mark = colon != std::string_view::npos ? colon : text.rfind('.');
    Term term{"", "", std::string(trim(text.substr(mark + 1)))};
    if (mark != std::string_view::npos) (mark == colon ? term.row : term.step) = trim(text.substr(0, mark));

    std::vector<std::string> known{"gpu"};
    for (const auto& [name, figure] : figuresOf({})) known.push_back(name);
    if (!term.row.empty()) known = rowFields();
    if (std::ranges::count(known, term.name) == 0)
        throw InputError("there is no figure {}.{}", inQuotes(term.name), suggest(term.name, known));
    return term;
}

}  // namespace

std::string formatPlainly(double value) {
    const double rounded = parseNumber(fmt::format("{:.3g}", value)).value_or(value);
    const double size = std::fabs(rounded);
    if (size >= 1e3 && size < 1e6) return formatCount(std::llround(rounded));
    if (size >= 1e6 && size < 1e15) {
        constexpr std::array kWords{"million", "billion", "trillion"};
        const std::size_t index = size < 1e9 ? 0 : (size < 1e12 ? 1 : 2);
        return fmt::format("{:.3g} {}", rounded / std::pow(1e3, static_cast<double>(index + 2)),
                           kWords.at(index));
    }
    return replaceAll(replaceAll(fmt::format("{:.3g}", rounded), "e+", "e"), "e-0", "e-");
}

std::vector<Phrase> phrasesOf(std::string_view text) {
    std::vector<Phrase> phrases(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool isDoubled = text.substr(i, 2) == "{{" || text.substr(i, 2) == "}}";
        if (isDoubled || text[i] != '{') {
            phrases.back().text.push_back(text[isDoubled ? i++ : i]);
            continue;
        }
        const std::size_t end = text.find_first_of("{}", i + 1);
        if (end == std::string_view::npos || text[end] == '{')
            throw InputError("{} has no closing brace.", inQuotes(text.substr(i, 24)));
        phrases.insert(phrases.end(), {{std::string(text.substr(i + 1, end - i - 1)), true}, {}});
        i = end;
    }
    return phrases;
}

std::vector<Term> termsOf(std::string_view phrase) {
    std::vector<Term> terms;
    for (const std::string_view part : split(phrase, '/')) terms.push_back(termOf(part));
    if (terms.size() > 2) throw InputError("{} divides more than once.", inQuotes(phrase));
    return terms;
}

Figures figuresOf(const Snapshot& snapshot) {
    const Scales& scales = snapshot.scales;
    const Moments& moments = snapshot.moments;
    const auto particles = static_cast<double>(snapshot.picture.particles);
    const double diffusion = (moments.parallel.mean() + 2 * moments.across.mean()) / 3;
    Figures figures{{"time", inUnit(snapshot.time, Unit::Second)},
                    {"steps", {static_cast<double>(snapshot.steps), formatCount(snapshot.steps)}},
                    {"particles", plainly(particles)},
                    {"speed", inUnit(scales.first().speed, Unit::Speed)},
                    {"field", inUnit(scales.first().field, Unit::Tesla)},
                    {"gyro_radius", inUnit(scales.first().gyroRadius, Unit::Metre)},
                    {"gyro_period", inUnit(scales.first().gyroPeriod, Unit::Second)},
                    {"correlation_length", inUnit(scales.correlationLength, Unit::Metre)},
                    {"flying", asShare(moments.flying() / particles)},
                    {"lost", asShare(1 - moments.flying() / particles)},
                    {"energy_drift", asShare(moments.drift.mean())},
                    {"distance", inUnit(std::sqrt(6 * diffusion * snapshot.time), Unit::Metre)},
                    {"diffusion", plainly(diffusion, "m²/s")},
                    {"diffusion_along", plainly(moments.parallel.mean(), "m²/s")},
                    {"diffusion_across", plainly(moments.across.mean(), "m²/s")},
                    {"free_path", inUnit(3 * diffusion / scales.first().speed, Unit::Metre)},
                    {"pass_time", inUnit(snapshot.cost.seconds.value_or(NAN), Unit::Second)},
                    {"flow_time", plainly(snapshot.flow.time)},
                    {"flow_energy", plainly(snapshot.flow.energy())},
                    {"vorticity", plainly(snapshot.flow.maxVorticity)},
                    {"drag", plainly(snapshot.flow.drag)}};
    for (int axis = 0; axis < 3; ++axis) {
        const Tally& offset = moments.offset[axis];
        const auto name = static_cast<char>('x' + axis);
        figures[fmt::format("width_{}", name)] = inUnit(offset.max - offset.min, Unit::Metre);
        figures[fmt::format("center_{}", name)] = inUnit(offset.mean(), Unit::Metre);
        figures[fmt::format("drift_{}", name)] = inUnit(offset.mean() / snapshot.time, Unit::Speed);
    }
    addEmission(figures, snapshot);
    addRing(figures, snapshot);
    addHits(figures, snapshot);
    addShedding(figures, snapshot.flowHistory);
    return figures;
}

Figure figureOf(std::span<const BenchRow> rows, const Term& term) {
    auto row = std::ranges::find(rows, term.row, &BenchRow::variant);
    if (row == rows.end())
        row = std::ranges::find_if(
            rows, [&](const BenchRow& each) { return each.variant.starts_with(term.row + " "); });
    if (row == rows.end() || row->seconds == 0) return {};
    const std::string& name = term.name;
    if (name == "seconds") return inUnit(row->seconds, Unit::Second);
    if (name == "rate") return plainly(row->rate, row->unit);
    if (name == "share") return asShare(row->rate / row->ceiling.value_or(NAN));
    if (name == "error") return plainly(row->error.value_or(NAN));
    if (name == "device") return {NAN, row->device};
    if (!row->details.contains(name)) return {};
    if (name == "result") return {NAN, row->text(name).substr(0, 12) + "..."};
    if (name == "limit") return {NAN, row->text(name)};
    if (name == "occupancy") return asShare(row->number(name));
    return {row->number(name), formatCount(std::llround(std::clamp(row->number(name), -1e18, 1e18)))};
}

Figure ratioOf(const Figure& a, const Figure& b) {
    return plainly(a.value / b.value);
}

}  // namespace gyro
