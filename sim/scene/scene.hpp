#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

// A scene as plain values in SI units. What each one means is said once, in parameter_table.cpp.
// An absent optional is chosen by the simulation; `enabled` tells whether a table is present.

namespace gyro {

inline constexpr int kSceneFormat = 1;

enum class Integrator : std::uint8_t { Rk4, Nystrom, Boris };
enum class SpeciesName : std::uint8_t { Electron, Positron, Proton };
enum class SourceShape : std::uint8_t { Point, Beam, Ball, Box };
enum class Spectrum : std::uint8_t { Single, PowerLaw, Thermal };
enum class Geometry : std::uint8_t { Isotropic, Slab, TwoDimensional, Composite };
enum class Placement : std::uint8_t {
    Auto,
    Shared,
    ReadOnly,
    Global,
    Constant,
    Split,
    Literal,
    Texture,
    Tensor
};
enum class Trigonometry : std::uint8_t { Hardware, Library, Double };
enum class Colouring : std::uint8_t { Energy, Pitch, Field };
enum class ModeState : std::uint8_t { On, Muted, Solo, Deleted };

enum class Shape : std::uint8_t { Box, Sphere, Cylinder };
enum class Strategy : std::uint8_t { Auto, Atomic, Suspend, Cache, Tapes, Count, Balanced };

enum class FlowCase : std::uint8_t { Cavity, TaylorGreen, Cylinder, Tunnel, OrszagTang, Hartmann, Box };
enum class Storage : std::uint8_t { Fp32, Fp16 };
enum class FlowQuantity : std::uint8_t { Speed, Vorticity, Pressure, Current };
enum class SliceAxis : std::uint8_t { None, X, Y, Z };

enum class Outside : std::uint8_t { Periodic, Zero, Mirrored };
enum class Interpolation : std::uint8_t { Trilinear, Tricubic };
enum class TableStorage : std::uint8_t { Fp32, Fp16, ChunkFp16, ChunkBytes };
enum class ReadPath : std::uint8_t {
    Auto,
    Bytes,
    Words,
    Ldg8,
    Ldg16,
    Memcpy,
    Lanes,
    Texture,
    Textures,
    Texture2d,
    Texture3d
};

inline bool isChunked(TableStorage storage) {
    return storage == TableStorage::ChunkFp16 || storage == TableStorage::ChunkBytes;
}

/// A list's items as they were typed.
using Words = std::vector<std::string>;

struct RunSettings {
    Integrator integrator = Integrator::Rk4;
    std::optional<double> duration;
    std::optional<std::int64_t> steps;
    std::optional<double> stepsPerOrbit;

    bool operator==(const RunSettings&) const = default;
};

struct ParticleSettings {
    bool enabled = false;
    SpeciesName species = SpeciesName::Electron;
    std::optional<double> mass, charge;
    std::int64_t count = 10'000;
    double energy = 1e6 * kElectronVolt;
    Spectrum spectrum = Spectrum::Single;
    double energyMax = 1e8 * kElectronVolt;
    double energyIndex = 2;
    SourceShape source = SourceShape::Point;
    Vec3d position;
    Vec3d direction{1, 0, 0};
    double width = 0;
    double spread = 0;
    double radius = 1;
    Vec3d size{1, 1, 1};
    std::string file;
    bool recycle = false;
    std::optional<double> bounds, lifetime, release;

    bool operator==(const ParticleSettings&) const = default;
};

struct UniformSettings {
    Vec3d magnetic, electric;

    bool operator==(const UniformSettings&) const = default;
};

/// A change to one mode, or a mode added by hand.
struct ModeEdit {
    std::int64_t mode = 0;  ///< Its place among the drawn or imported modes. Added ones are -1, -2, ...
    ModeState state = ModeState::On;
    std::optional<Vec3d> k, b;
    std::optional<double> phase;

    bool operator==(const ModeEdit&) const = default;
};

struct TurbulenceSettings {
    bool enabled = false;
    std::int64_t modes = 14'336;
    double rms = 1e-3;
    double shortest = 0.01;
    double longest = 100;
    double index = 5.0 / 3;
    double bendOver = 0;
    Geometry geometry = Geometry::Isotropic;
    double slabShare = 0.2;
    std::string file;
    Placement placement = Placement::Auto;
    Trigonometry trigonometry = Trigonometry::Hardware;
    std::vector<ModeEdit> edits;  ///< In the order of `mode`, one a mode.

    bool operator==(const TurbulenceSettings&) const = default;
};

struct DipoleSettings {
    bool enabled = false;
    double strength = 3.1e-5;
    double radius = 6.371e6;
    bool absorbs = false;
    Vec3d center;
    Vec3d axis{0, 0, 1};

    bool operator==(const DipoleSettings&) const = default;
};

struct MirrorSettings {
    bool enabled = false;
    double strength = 0.1;
    double ratio = 4;
    double length = 2;
    Vec3d center;
    Vec3d axis{0, 0, 1};

    bool operator==(const MirrorSettings&) const = default;
};

inline constexpr int kMaxBands = 12, kLongestTableSide = 500'000;

struct TableSettings {
    bool enabled = false;
    std::string file, array;
    bool bake = false;
    double unit = 1;
    std::optional<Vec3d> cells;
    std::optional<double> gigabytes;
    std::optional<std::int64_t> bands;
    std::optional<Vec3d> origin, spacing;
    std::optional<Outside> outside;
    std::optional<Interpolation> interpolation;
    TableStorage storage = TableStorage::Fp32;
    ReadPath read = ReadPath::Auto;
    bool sort = false;

    bool isInUse() const { return enabled && (bake || !file.empty()); }
    bool isBaked() const { return enabled && bake && file.empty(); }
    bool operator==(const TableSettings&) const = default;
};

struct RegionSettings {
    std::string name;
    Shape shape = Shape::Box;
    Vec3d center;
    Vec3d size{1, 1, 1};
    double radius = 0.5;
    double length = 1;
    Vec3d rotation;

    double rate = 0;
    std::string file;
    std::optional<Words> lines, strengths;

    std::string material;
    std::optional<Words> emits;
    std::optional<double> density, excitation, refractiveIndex, lightYield, decayTime, peak;
    bool operator==(const RegionSettings&) const = default;
};

struct EmissionSettings {
    Strategy strategy = Strategy::Auto;
    std::optional<std::int64_t> buffer, tapes;
    bool records = false;
    bool energyLoss = true;
    bool scattering = true;
    std::int64_t thinning = 1;
    std::int64_t mapCells = 64;
    bool operator==(const EmissionSettings&) const = default;
};

/// In the flow's own units, but for those that place it in the particles' world.
struct FlowSettings {
    bool enabled = false;
    FlowCase kind = FlowCase::Cavity;
    std::optional<Vec3d> cells;
    std::optional<double> reynolds, magneticReynolds, duration;
    double subgrid = 0;
    double hartmann = 10;
    Vec3d meanField, force;
    double wave = 0;
    std::optional<Words> boundaries;
    std::int64_t tracers = 0;
    std::optional<std::int64_t> frames;

    Storage storage = Storage::Fp32;
    Vec3d ghost{1, 1, 1};
    std::optional<double> courant;
    std::optional<Vec3d> threads, blocks;

    double length = 1;
    double speed = 1;
    double field = 1e-3;
    Vec3d origin;
    double timeScale = 1;
    bool operator==(const FlowSettings&) const = default;
};

struct ObstacleSettings {
    bool enabled = false;
    std::optional<Shape> shape;
    std::string file;
    std::optional<Vec3d> center;
    std::optional<double> size;
    Vec3d proportions{1, 1, 1};
    Vec3d rotation;
    bool operator==(const ObstacleSettings&) const = default;
};

struct LaunchSettings {
    std::optional<std::int64_t> threads, blocks, points;

    bool operator==(const LaunchSettings&) const = default;
};

struct ViewSettings {
    Colouring colour = Colouring::Field;
    double exposure = 0;
    double bloom = 0.5;
    std::int64_t trails = 48;
    std::int64_t fieldLines = 24;
    double particles = 1;
    std::int64_t afterglow = 24;
    double lightFlight = 0;
    FlowQuantity flow = FlowQuantity::Speed;
    SliceAxis slice = SliceAxis::Z;
    double slicePlace = 0.5;
    double volume = 0;
    double vortices = 0;
    bool guides = true;
    double azimuth = 0.6;
    double elevation = 0.35;
    double zoom = 1;

    bool operator==(const ViewSettings&) const = default;
};

struct Scene {
    std::int64_t seed = 1;
    RunSettings run;
    ParticleSettings particles;
    UniformSettings uniform;
    TurbulenceSettings turbulence;
    DipoleSettings dipole;
    MirrorSettings mirror;
    TableSettings table;
    std::vector<RegionSettings> regions;
    EmissionSettings emission;
    FlowSettings flow;
    ObstacleSettings obstacle;
    LaunchSettings launch;
    ViewSettings view;

    bool isFlowAlone() const { return flow.enabled && !particles.enabled; }
    bool operator==(const Scene&) const = default;
};

}  // namespace gyro
