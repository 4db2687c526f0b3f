#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/compute/device.hpp"
#include "sim/compute/launch_settings.hpp"
#include "sim/field/step_limits.hpp"
#include "sim/geometry/solid.hpp"

namespace gyro {

/// Where each point has a clock of its own, as the particles have during substeps.
struct PointClocks {
    const std::uint64_t* owners =
        nullptr;  ///< The particle of each point. Null if all points share one time.
    const double *lags = nullptr, *lengths = nullptr;  ///< By particle, as in Interval.
    double share = 0;                                  ///< How far into their substeps the points are.
    double direction = 1;                              ///< As in Interval.
    const double* times = nullptr;  ///< If it is set, it gives the time of each point outright.
};

struct FieldValue {
    Vec3d magnetic, electric;
};

/// One evaluation of the field at many points. The arrays are in the device's memory.
struct FieldPass {
    const Vec3d* points = nullptr;
    std::size_t count = 0;
    double time = 0;
    Vec3d* magnetic = nullptr;  ///< In tesla.
    Vec3d* electric = nullptr;  ///< In V/m. It is null where the caller wants only B.
    /// Whether an earlier source has written the array. The first source overwrites it, which saves a read.
    bool addsMagnetic = false, addsElectric = false;
    PointClocks clocks{};

    GYRO_HOST_DEVICE double timeAt(std::size_t i) const {
        if (clocks.times != nullptr) return clocks.times[i];
        if (clocks.owners == nullptr) return time;
        return time + clocks.direction *
                          (clocks.share * clocks.lengths[clocks.owners[i]] - clocks.lags[clocks.owners[i]]);
    }
    GYRO_HOST_DEVICE bool hasOneTime() const { return clocks.owners == nullptr && clocks.times == nullptr; }

    /// At most `length` points from `first` on.
    FieldPass slice(std::size_t first, std::size_t length) const {
        const auto shifted = [first](auto* array) { return array != nullptr ? array + first : array; };
        FieldPass part{points + first,
                       std::min(length, count - first),
                       time,
                       shifted(magnetic),
                       shifted(electric),
                       addsMagnetic,
                       addsElectric,
                       clocks};
        part.clocks.owners = shifted(clocks.owners);
        part.clocks.times = shifted(clocks.times);
        return part;
    }

    GYRO_HOST_DEVICE void putMagnetic(std::size_t i, Vec3d b) const {
        magnetic[i] = addsMagnetic ? magnetic[i] + b : b;
    }
    GYRO_HOST_DEVICE void putElectric(std::size_t i, Vec3d e) const {
        electric[i] = addsElectric ? electric[i] + e : e;
    }
};

/// Which arrays of a pass a source writes, and whether its values change with time.
struct FieldTraits {
    bool magnetic = false, electric = false, variesInTime = false;
    bool limitsSteps = false;
    bool mayBeUndefined = false;  ///< Where it is, it gives NaN, and raises the flag of its PartContext.

    FieldTraits with(const FieldTraits& other) const {
        return {magnetic || other.magnetic, electric || other.electric, variesInTime || other.variesInTime,
                limitsSteps || other.limitsSteps, mayBeUndefined || other.mayBeUndefined};
    }
};

/// Where the particles of one source start.
struct StartPoints {
    Vec3d center;
    std::vector<Vec3d> listed;  ///< Every start, if they come from a file.
};

/// What step control needs to know of a field, as seen from where particles start. SI units.
struct FieldScales {
    double rms = 0;       ///< The part of B at the start that FieldSource::meanAt() leaves out.
    double rise = 0;      ///< How much stronger than at the start B can get along a field line.
    double peak = 0;      ///< The strongest B, where that is known and far above the rms.
    double electric = 0;  ///< The strongest E that is not uniform.
    double voltage =
        0;  ///< The largest drop of potential that a particle can fall through, where that is known.
    double length = kInfinity;        ///< The shortest structure that a step has to resolve.
    double period = kInfinity;        ///< The shortest time over which the field changes.
    double shortestWave = kInfinity;  ///< A short run resolves this too.
    double correlationLength = kInfinity;
    double correlatedRms = 0;  ///< Of the fluctuations that have this correlation length.

    /// Takes in the scales of a field that is added to this one.
    void merge(const FieldScales& other) {
        rms = std::hypot(rms, other.rms);
        rise += other.rise;
        peak = std::max(peak, other.peak);
        electric = std::max(electric, other.electric);
        voltage += other.voltage;
        length = std::min(length, other.length);
        period = std::min(period, other.period);
        shortestWave = std::min(shortestWave, other.shortestWave);
        if (other.correlatedRms <= correlatedRms) return;
        correlationLength = other.correlationLength;
        correlatedRms = other.correlatedRms;
    }
};

/// Structure of a field that a particle must not step over. Lengths that do not apply are infinite.
struct FieldFeature {
    enum class Kind : std::uint8_t {
        Everywhere,
        Inside,  ///< The field is zero outside the solid, and jumps at its surface.
        /// The field jumps at the solid's surface, and changes over the distance to its edges. A solid with
        /// no thickness is a ring or a point.
        Around,
    };

    Kind kind = Kind::Everywhere;
    Solid solid{};
    double length = kInfinity;  ///< Over which the field changes in earnest; for Inside, in the solid.
    double cell = kInfinity;    ///< Of a grid, which may hold detail of that size anywhere.
};

inline std::vector<FieldFeature> featuresOf(const FieldScales& scales) {
    const double shortest = std::min(scales.length, scales.correlationLength);
    return std::isfinite(shortest) ? std::vector<FieldFeature>{{.length = shortest}}
                                   : std::vector<FieldFeature>{};
}

/// A solid ball in the field, such as a planet.
struct FieldBody {
    Vec3d center, axis;
    double radius = 0;
    bool absorbs = false;
};

/// Where a localised field is, for the camera, the picture and a bake.
struct FieldShape {
    Bounds frame;  ///< What the camera keeps in view.
    Vec3d center;
    double side = 0;      ///< Of a cube around the centre that holds the field's structure.
    double strength = 0;  ///< A typical B, in tesla.
    std::optional<FieldBody> body;
    std::optional<Solid> solid{};  ///< A magnet, a coil, a charge, or what confines the field.
    std::shared_ptr<const std::vector<Vec3d>> wire{};
    /// What the solid is. Positive is a positive charge, or a magnet with its north pole towards its own +z.
    enum class Kind : std::uint8_t { Extent, Coil, Positive, Negative };
    Kind kind = Kind::Extent;

    static Kind kindOfSign(double sign) { return sign < 0 ? Kind::Negative : Kind::Positive; }
    static FieldShape of(const Solid& solid, double strength, Kind kind = Kind::Extent) {
        FieldShape shape{{}, solid.center, 4 * length(solid.half), strength, std::nullopt, solid, {}, kind};
        shape.frame.include(solid.center, solid.reach());
        return shape;
    }
};

/// One contribution to a scene's field. Its functions are called once per launch, and never once per
/// particle.
class FieldSource {
public:
    FieldSource() = default;
    FieldSource(const FieldSource&) = delete;
    FieldSource& operator=(const FieldSource&) = delete;
    virtual ~FieldSource() = default;

    virtual FieldTraits traits() const = 0;
    /// Puts B, E or both at the pass's points and time, as traits() says.
    virtual void evaluate(const FieldPass& pass) = 0;
    virtual FieldScales scalesAt(const StartPoints& starts) const = 0;

    /// The smooth part of B, where the host can compute it. It gives the pitch angles of the starts.
    virtual Vec3d meanAt(Vec3d /*x*/) const { return {}; }
    /// A constant E that evaluate() leaves out. Pushers add it themselves, so that it needs no array.
    virtual Vec3d uniformElectric() const { return {}; }
    /// What a particle's step must resolve. By default, that is the shortest length of scalesAt(),
    /// everywhere.
    virtual std::vector<FieldFeature> features() const { return featuresOf(scalesAt({})); }
    /// Is called only if traits() says so.
    virtual void limitSteps(const StepLimits& /*limits*/) {}

    /// `start` is the centre of the first source of particles.
    virtual std::vector<FieldShape> shapes(Vec3d /*start*/) const { return {}; }

    /// What is known before the first step.
    virtual Words warnings() const { return {}; }
    /// What follows from particles in flight that fill the box `cloud`.
    virtual Words warningsFor(const Bounds& /*cloud*/) const { return {}; }
    /// Waits for any work in the background, such as a compilation.
    virtual void waitUntilReady() {}
};

/// Where a part of the field is, and how it is turned.
struct Pose {
    Vec3d center;
    Rotation rotation;

    GYRO_HOST_DEVICE Vec3d toLocal(Vec3d x) const { return rotation.toBody(x - center); }

    bool operator==(const Pose&) const = default;
};

struct BakeInputs;

/// What a part of the field that is not a closed form is built from, besides its own settings.
struct PartContext {
    Device& device;
    const LaunchSettings& launch;
    std::string key;  ///< Where it stands in the scene, such as "field.part.2".
    Pose pose;
    /// The sources before an edit. A part may share their data, and must not change them.
    std::span<const std::shared_ptr<FieldSource>> earlier;
    const BakeInputs& bake;
    Vec3d start;                         ///< The centre of the first source of particles.
    std::uint64_t* undefined = nullptr;  ///< A flag to raise where the part is not finite.
};

}  // namespace gyro
