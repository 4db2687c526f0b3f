#include "app/cli/console.hpp"

#include <fmt/format.h>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {

void warn(std::span<const std::string> warnings) {
    for (const std::string& warning : warnings) say(stderr, "gyrolume: warning: {}\n", warning);
}

void warnAfterRun(const Simulation& simulation, std::span<const std::string> all) {
    warn(all.subspan(std::min(all.size(), simulation.scales().warnings.size())));
}

Scene sceneOf(const Options& options) {
    LoadedScene loaded = loadScene(options.scene, options.settings);
    if (options.ranks->isRoot()) warn(loaded.warnings);
    return std::move(loaded.scene);
}

std::unique_ptr<Device> deviceOf(const Options& options) {
    // The ranks on one machine take a GPU each, or share its cores.
    const auto [rank, ranks] = options.ranks->localPartition();
    const int fairShare =
        std::clamp(platform::allCores() / static_cast<int>(ranks), 1, platform::usableCores());
    std::unique_ptr<Device> device = openDevice(
        options.backend, options.threads > 0 ? options.threads : fairShare, static_cast<int>(rank));
    if (!options.ranks->isRoot()) return device;
    device->setProgressSink(
        [bar = std::shared_ptr<ProgressBar>()](std::string_view task, double done) mutable {
            if (platform::isStopRequested()) throw Interrupted();
            if (!bar) bar = std::make_shared<ProgressBar>(task);
            bar->update(done);
            if (done >= 1) bar.reset();
        });
    return device;
}

void describeBake(const Field& field) {
    if (field.bakedTable() == nullptr) return;
    const TableReport& table = *field.bakedTable()->report();
    say(stdout, "Baked {}, in {}:\n", describe(table.shape), formatBytes(table.bytes));
    for (const BandReport& band : table.bands) {
        const std::string waves = fmt::format("{} from {} to {}: ", formatCount(band.modes, "mode"),
                                              formatQuantity(band.shortest, Unit::Metre),
                                              formatQuantity(band.longest, Unit::Metre));
        say(stdout, "  {}power kept {:.1f}%, error {:.2g}%, divergence {:.2g}% of the gradient\n",
            band.modes > 0 ? waves : "", 100 * band.powerKept, 100 * band.error, 100 * band.divergence);
    }
}

std::string formatDuration(double seconds) {
    if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
    const double whole = std::round(seconds);
    if (whole < 60) return fmt::format("{:.0f} s", whole);
    if (whole < 3600) return fmt::format("{:.0f} min {:.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
    return fmt::format("{:.0f} h {:.0f} min", std::floor(whole / 3600),
                       std::floor(std::fmod(whole, 3600) / 60));
}

ProgressBar::ProgressBar(std::string_view task)
    : task_(task), onTerminal_(platform::errorStreamIsTerminal()) {}

void ProgressBar::update(double done) {
    if (done <= 0 || (shown_ && sinceShown_.seconds() < 0.1)) return;
    const double left = total_.seconds() * (1 - done) / done;
    if (onTerminal_) {
        constexpr int kWidth = 30;
        const auto filled = static_cast<int>(done * kWidth);
        say(stderr, "\r[{:#<{}}{:.<{}}] {:3.0f}%  {} left  {}\x1b[K", "", filled, "", kWidth - filled,
            100 * done, formatDuration(left), task_);
        shown_ = true;
    } else if (!shown_ && total_.seconds() > 5 && left > 60) {
        say(stderr, "gyrolume: {}about {} left.\n", task_.empty() ? "" : lowerCase(task_) + ": ",
            formatDuration(left));
        shown_ = true;
    }
    sinceShown_.lap();
}

void ProgressBar::clear() {
    if (!onTerminal_ || !shown_) return;
    std::fputs("\r\x1b[K", stderr);
    shown_ = false;
}

}  // namespace gyro
