// Which thread visits which cell. The picture comes from the flow's own traversal and its own layout.

#include <fmt/format.h>

#include "app/panels/lab.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

struct Visit {
    Int3 thread;
    int turn = -1;
};

void pairOfSliders(Lab& lab, const char* label, const char* help, Int3& value, int min, Int3 max) {
    rowLabel(label, help);
    const float start = ImGui::GetCursorPosX();
    const float half = std::min(ImGui::GetContentRegionAvail().x, em(30)) / 2;
    for (int axis = 0; axis < 2; ++axis) {
        if (axis > 0) ImGui::SameLine(start + half);
        ImGui::SetNextItemWidth(std::max(em(2), half - em(4.2F)));
        ImGui::SliderInt(
            fmt::format("{0} in {1}###{2} {1}", value[axis], axis == 0 ? 'x' : 'y', label).c_str(),
            &value[axis], min, max[axis], "", ImGuiSliderFlags_NoInput);
        if (axis == 0) lab.form.ui.mark(label);
    }
}

std::map<std::int64_t, Visit> visitsOf(const GridLayout& layout, Int3 width) {
    std::map<std::int64_t, Visit> visits;
    traverse(width, {}, {1, 1, 1}, [&](Int3 thread) {
        int turn = 0;
        traverse(layout.cells, thread, width,
                 [&](Int3 cell) { visits[layout.indexOf(cell)] = {thread, turn++}; });
    });
    return visits;
}

/// A hue for each block, and lighter towards the block's last thread.
ImU32 colourOf(Int3 thread, const Launch3D& launch) {
    const int block = thread.x / launch.threads.x + thread.y / launch.threads.y * launch.blocks.x;
    const int inBlock = thread.x % launch.threads.x + thread.y % launch.threads.y * launch.threads.x;
    const float place = static_cast<float>(inBlock) / static_cast<float>(volumeOf(launch.threads));
    return ImColor::HSV(std::fmod(0.57F + 0.382F * static_cast<float>(block), 1.0F), 0.7F - 0.25F * place,
                        0.45F + 0.45F * place);
}

/// Rows of memory from the bottom up, each from its low ghosts on, and so one pitch long.
void drawRows(Lab& lab, const GridLayout& layout, const std::map<std::int64_t, Visit>& visits) {
    const auto columns = static_cast<int>(layout.pitch);
    const int rows = layout.cells.y + 2 * layout.ghost.y;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float width = std::min(room.x / static_cast<float>(columns), em(2));
    const ImVec2 size(
        width, std::clamp((room.y - em(8)) / static_cast<float>(rows), em(0.3F), std::max(width, em(1.1F))));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("grid", size * ImVec2(static_cast<float>(columns), static_cast<float>(rows)));
    lab.form.ui.mark("grid");
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    traverse({columns, rows, 1}, {}, {1, 1, 1}, [&](Int3 place) {
        const Int3 cell = place - layout.ghost;
        const ImVec2 low =
            corner + size * ImVec2(static_cast<float>(place.x), static_cast<float>(rows - 1 - place.y));
        const ImVec2 high = low + size - ImVec2(1, 1);
        if (!layout.isInterior(cell))
            return canvas.AddRectFilled(low, high,
                                        cell.x < layout.cells.x + layout.ghost.x
                                            ? IM_COL32(105, 110, 125, 255)
                                            : IM_COL32(36, 39, 50, 255));
        const Visit& visit = visits.at(layout.indexOf(cell));
        canvas.AddRectFilled(
            low, high, visit.thread == lab.thread ? IM_COL32_WHITE : colourOf(visit.thread, lab.launch));
        if (!ImGui::IsItemHovered() || !ImGui::IsMouseHoveringRect(low, low + size)) return;
        lab.thread = visit.thread;
        ImGui::SetTooltip("Cell (%d, %d), turn %d of its thread", cell.x, cell.y, visit.turn + 1);
    });
}

}  // namespace

void drawThreadPicture(Lab& lab) {
    pairOfSliders(lab, "Cells", "The interior of the grid.", lab.cells, 1, {70, 24, 1});
    pairOfSliders(lab, "Ghosts",
                  "Layers around the interior, so that no cell has to ask whether it has a neighbour.",
                  lab.ghost, 0, {3, 3, 0});
    pairOfSliders(lab, "Threads per block", "blockDim", lab.launch.threads, 1, {32, 8, 1});
    pairOfSliders(lab, "Blocks", "gridDim", lab.launch.blocks, 1, {6, 6, 1});
    ImGui::Spacing();

    const GridLayout layout = GridLayout::of(lab.cells, lab.ghost);
    const Int3 width = scaled(lab.launch.threads, lab.launch.blocks);
    const std::map<std::int64_t, Visit> visits = visitsOf(layout, width);
    lab.thread = {std::min(lab.thread.x, width.x - 1), std::min(lab.thread.y, width.y - 1), 0};
    drawRows(lab, layout, visits);

    const auto ownCells =
        std::ranges::count_if(visits, [&](const auto& visit) { return visit.second.thread == lab.thread; });
    remark(fmt::format("Each block has a colour. The white thread is ({}, {}) of block ({}, {}). It visits "
                       "{}, {} apart in x and {} in y: "
                       "the width of the whole launch. Point at a cell to choose another.",
                       lab.thread.x % lab.launch.threads.x, lab.thread.y % lab.launch.threads.y,
                       lab.thread.x / lab.launch.threads.x, lab.thread.y / lab.launch.threads.y,
                       formatCount(ownCells, "cell"), width.x, width.y),
           theme::colours().text);
    remark(
        fmt::format("Grey cells are ghosts, and dark ones padding. A row of {} is padded to a pitch of {}, "
                    "so that each begins on a whole "
                    "line of the cache. Cell (x, y) is at origin + x + {} y.",
                    formatCount(lab.cells.x, "cell"), layout.pitch, layout.pitch));
}

}  // namespace gyro
