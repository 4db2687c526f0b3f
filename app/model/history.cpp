#include "app/model/history.hpp"

namespace gyro {

void History::setDragging(bool dragging) {
    isDragging_ = dragging;
    hasRecordedDrag_ = hasRecordedDrag_ && dragging;
}

void History::record(const Document& before, Change change) {
    future_.clear();
    if (hasRecordedDrag_ && change != Change::Opening) return;
    hasRecordedDrag_ = isDragging_ && change != Change::Opening;
    past_.push_back({before, change});
    if (past_.size() > kMaxSteps) past_.pop_front();
}

void History::dropIfUndone(const Scene& present) {
    if (past_.empty() || withCameraOf(past_.back().document.scene, present) != present) return;
    past_.pop_back();
    hasRecordedDrag_ = false;
}

History::Step History::travel(std::deque<Step>& from, std::deque<Step>& to, const Document& present) {
    Step step = std::move(from.back());
    from.pop_back();
    to.push_back({present, step.change});
    hasRecordedDrag_ = false;
    return step;
}

}  // namespace gyro
