#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/field_source.hpp"
#include "sim/field/turbulence/mode_list.hpp"
#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

/// A scene's plane waves as a source of the field. Those that travel one way are a static sum at shifted
/// points.
class TurbulenceField final : public FieldSource {
public:
    struct Summing {
        KernelChoice choice;
        Placement standIn;  ///< As for makeModeSum().
        bool isBaked;       ///< A table holds the waves, so they are not summed.
    };

    /// `axis` is the direction of the mean field.
    TurbulenceField(Device& device, std::shared_ptr<const ModeList> modes, const TurbulenceSettings& settings,
                    Vec3d axis, Summing summing);

    FieldTraits traits() const override {
        return {!trains_.empty(), !trains_.empty() && speed_ > 0, !trains_.empty() && speed_ > 0};
    }
    /// The tuned kernels overwrite their output, so this source must be the first of a field.
    void evaluate(const FieldPass& pass) override;
    FieldScales scalesAt(const StartPoints& starts) const override;
    Words warnings() const override;
    void waitUntilReady() override;

    const std::shared_ptr<const ModeList>& modes() const { return modes_; }
    /// Null unless one sum holds all the waves, at rest.
    ModeSum* sum() const { return trains_.empty() || speed_ > 0 ? nullptr : trains_.front().sum.get(); }
    KernelReport report() const { return trains_.empty() ? KernelReport{} : trains_.front().sum->report(); }

private:
    /// The waves that share one velocity.
    struct Train {
        Vec3d velocity;
        std::unique_ptr<ModeSum> sum;
    };

    Device& device_;
    std::shared_ptr<const ModeList> modes_;
    std::string file_, whyNotPaired_;
    double speed_;
    double wantedShare_, forwardShare_ = 0;
    std::vector<Train> trains_;
    Buffer<Vec3d> shifted_, values_;
};

struct ShiftPoints {
    Vec3d velocity;
    FieldPass pass;
    Vec3d* shifted;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        shifted[i] = pass.points[i] - velocity * pass.timeAt(i);
    }
};

/// A pattern of B that moves at `velocity` has E = −v × B, so that in its own frame it has none.
struct PutMovingWaves {
    Vec3d velocity;
    const Vec3d* values;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        pass.putMagnetic(i, values[i]);
        if (pass.electric != nullptr) pass.putElectric(i, cross(values[i], velocity));
    }
};

}  // namespace gyro
