#pragma once

#include "app/model/things.hpp"
#include "sim/scene/scene_tables.hpp"

namespace gyro {

/// The one thing in the scene that is selected, by its path: "region.3", "particles" or "flow.obstacle".
class Selection {
public:
    /// An empty path selects nothing. What the user has not chosen gets no handles.
    void select(std::string path, bool showsHandles = true) {
        showsHandles_ = showsHandles;
        path_ = std::move(path);
        if (path_ == "particles" || indexIn("source")) sourcePath_ = path_;
        detector_ = indexIn("detector").value_or(detector_);
    }

    const std::string& path() const { return path_; }
    bool showsHandles() const { return showsHandles_; }
    void hideHandles() { showsHandles_ = false; }

    /// Empty unless an item of this list is selected.
    std::optional<std::size_t> indexIn(std::string_view list) const {
        const Address address = Address::of(path_);
        return address.table->path == list ? address.index : std::nullopt;
    }

    /// The source that the panels and plots describe: the one that was selected last, or else the first.
    std::size_t sourceIn(const Scene& scene) const {
        for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
            if (scene.sourceKey(i) == sourcePath_) return i;
        }
        return 0;
    }

    /// The detector that the plots describe: the one that was selected last. It may be gone.
    std::size_t detector() const { return detector_; }

    /// Lets go of an item that an edit or an undo has removed.
    void dropIfGone(const Scene& scene) {
        if (!hasThing(scene, path_)) path_.clear();
    }

private:
    std::string path_, sourcePath_;
    std::size_t detector_ = 0;
    bool showsHandles_ = false;
};

}  // namespace gyro
