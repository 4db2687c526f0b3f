#include "sim/field/turbulence/mode_list.hpp"

#include <algorithm>

#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"

namespace gyro {
namespace {

/// `number` is the edited mode's, as ModeList::Row has it.
void applyEdit(ModeList& list, const ModeEdit& edit, std::int64_t number) {
    if (number >= list.unedited) {
        ++list.strayEdits;
        return;
    }
    ModeList::Row& row = number < 0 ? list.rows.emplace_back() : list.rows[static_cast<std::size_t>(number)];
    row.number = number;
    row.state = edit.state;
    row.edited = edit.k || edit.b || edit.phase;
    if (row.edited) {
        row.mode = roundedTransverse(
            {edit.k.value_or(row.mode.k), edit.b.value_or(row.mode.b), edit.phase.value_or(row.mode.phase)});
    }
}

}  // namespace

ModeList modesOf(const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis) {
    ModeList list;
    if (!settings.enabled) return list;

    for (const Mode& mode :
         settings.file.empty() ? drawModes(settings, seed, axis) : readModes(settings.file)) {
        list.rows.push_back({.mode = mode, .number = list.unedited++});
    }
    for (std::int64_t added = 0; const ModeEdit& edit : settings.edits)
        applyEdit(list, edit, edit.mode ? *edit.mode : -++added);
    std::reverse(list.rows.begin() + list.unedited, list.rows.end());
    std::ranges::rotate(list.rows, list.rows.begin() + list.unedited);
    std::erase_if(list.rows, [](const ModeList::Row& row) { return row.state == ModeState::Deleted; });

    const bool anySolo = std::ranges::count(list.rows, ModeState::Solo, &ModeList::Row::state) > 0;
    for (const ModeList::Row& row : list.rows) {
        if (row.state == (anySolo ? ModeState::Solo : ModeState::On)) list.used.push_back(row.mode);
    }
    list.pairing = drawPairing(settings, seed);
    list.statistics = statisticsOf(list.used);
    return list;
}

std::vector<Mode> readModes(const std::filesystem::path& file) {
    const NumberTable table = readNumberTable(file, {{"kx", Unit::Metre, true},
                                                     {"ky", Unit::Metre, true},
                                                     {"kz", Unit::Metre, true},
                                                     {"bx", Unit::Tesla},
                                                     {"by", Unit::Tesla},
                                                     {"bz", Unit::Tesla},
                                                     {"phase", Unit::Radian}});
    std::vector<Mode> modes(table.rows());
    for (std::size_t i = 0; i < modes.size(); ++i) {
        const std::span<const double> row = table.row(i);
        modes[i] = {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6]};
    }
    return modes;
}

void writeModes(const std::filesystem::path& file, std::span<const Mode> modes) {
    OutputFile out(file);
    out.write("kx,ky,kz,bx,by,bz,phase\n");
    for (const auto& [k, b, phase] : modes) out.write(csvRow({k.x, k.y, k.z, b.x, b.y, b.z, phase}));
    out.commit();
}

}  // namespace gyro
