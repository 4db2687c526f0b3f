#pragma once

#include "app/model/editor.hpp"
#include "app/widgets/ui.hpp"

namespace gyro {

/// Binds widgets to the scene. They read it, edit it, and take their scale from the snapshot.
struct Form {
    Ui& ui;
    Editor& editor;
    const Playback& playback;

    const Scene& scene() const { return editor.scene(); }
    const Snapshot& snapshot() const { return playback.snapshot(); }
    void edit(const std::function<void(Scene&)>& change) const { editor.edit(change); }
};

}  // namespace gyro
