#include "app/model/mode_edits.hpp"

namespace gyro {

void changeMode(std::vector<ModeEdit>& edits, std::int64_t number,
                const std::function<void(ModeEdit&)>& change) {
    std::int64_t added = 0;
    auto found = std::ranges::find_if(
        edits, [&](const ModeEdit& edit) { return (edit.mode ? *edit.mode : -++added) == number; });
    if (found == edits.end()) {
        if (number < 0) return;  // The row is of an added mode that has just been deleted.
        found = edits.emplace(found);
        found->mode = number;
    }
    change(*found);
    const bool changesNothing = found->state == ModeState::On && !found->k && !found->b && !found->phase;
    if (changesNothing || (number < 0 && found->state == ModeState::Deleted)) edits.erase(found);
    sortEdits(edits);
}

}  // namespace gyro
