#pragma once

#include <deque>

#include "app/model/document.hpp"

namespace gyro {

/// What undo and redo return to.
class History {
public:
    static constexpr std::size_t kMaxSteps = 500;

    enum class Change : std::uint8_t { Edit, CameraEdit, Opening };

    struct Step {
        Document document;
        Change change;
    };

    /// All edits under one press of a mouse button are one step.
    void setDragging(bool dragging);

    void record(const Document& before, Change change);

    /// Forgets the last step if the scene is `present` again, as after a refusal.
    void dropIfUndone(const Scene& present);

    bool canUndo() const { return !past_.empty(); }
    bool canRedo() const { return !future_.empty(); }
    Step undo(const Document& present) { return travel(past_, future_, present); }
    Step redo(const Document& present) { return travel(future_, past_, present); }

private:
    Step travel(std::deque<Step>& from, std::deque<Step>& to, const Document& present);

    std::deque<Step> past_, future_;
    bool isDragging_ = false, hasRecordedDrag_ = false;
};

}  // namespace gyro
