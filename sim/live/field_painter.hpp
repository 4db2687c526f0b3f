#pragma once

#include "sim/base/stopwatch.hpp"
#include "sim/live/picture.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Makes the field's part of a picture: its lines and its slice. It makes them again only when the field or
/// the framing has changed.
class FieldPainter {
public:
    explicit FieldPainter(const Simulation& simulation)
        : simulation_(simulation),
          magnetic_(simulation.device(), false),
          electric_(simulation.device(), true) {}

    /// The picture's encoding and ghosts must be set.
    void paint(Picture& picture, bool mayLag);
    /// Whether the last picture still had the lines and the slice of a field that has since been edited.
    bool isBehind() const { return isBehind_; }

private:
    struct Lines {
        Lines(Device& device, bool isElectric) : tracer(device, isElectric) {}

        FieldLineTracer tracer;
        std::size_t count = 0;
        std::vector<Vec3d> seeds;
        std::shared_ptr<const Polylines> traced;
    };

    std::vector<Vec3d> candidates() const;
    void renew(const Picture& picture, bool isNew, bool hasMoved);
    void update(Lines& lines, std::int64_t count, bool isNew, bool hasMoved);
    void updateSlice(const Picture& picture, bool isStale);

    const Simulation& simulation_;
    Lines magnetic_, electric_;
    std::shared_ptr<const SlicePicture> slice_;

    // What they were made for.
    std::shared_ptr<const ModeList> field_;  ///< Each field has its own list, even an empty one.
    Vec3d center_;
    double radius_ = 0, time_ = 0;

    Stopwatch sincePainting_;
    double paintingSeconds_ = 0;
    bool isBehind_ = false;
};

}  // namespace gyro
