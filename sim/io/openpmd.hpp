// openPMD files, through openPMD-api. In a build without it, all of this refuses.

#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "sim/base/text.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

bool hasOpenPmd();

inline bool isOpenPmdName(const std::filesystem::path& file) {
    return lowerCase(file.extension().string()) == ".h5";
}

/// The powers of the metre, the kilogram, the second and the ampere in a unit.
using SiPowers = std::array<double, 4>;

/// A vector field of a file's last iteration, in SI units. An axis that the file lacks has one sample.
struct OpenPmdField {
    struct Component {
        Int3 samples;  ///< Zero if the file lacks the component.
        Vec3d place;   ///< Within a cell, from 0 to 1.
    };

    Vec3d corner, spacing{1, 1, 1};
    SiPowers unit{};
    std::array<Component, 3> components;
    std::function<std::vector<double>(int axis)> read;  ///< With z running fastest.
    Words warnings;
};

OpenPmdField openOpenPmdField(const std::filesystem::path& file, const std::string& name);

/// One species of a file's last iteration, in SI units and for one real particle.
struct OpenPmdSpecies {
    std::vector<Vec3d> positions, momenta;
    std::optional<double> mass, charge;  ///< Of the first particle.
    Words warnings;
};

/// `name` may be empty if the file has only one.
OpenPmdSpecies readOpenPmdSpecies(const std::filesystem::path& file, const std::string& name);

/// Writes one iteration of a series that has a file for each. A species or a grid is begun, and then filled.
class OpenPmdWriter {
public:
    struct Particle {
        Vec3d position, momentum;
        std::uint64_t id;
    };

    struct Grid {
        Int3 cells;  ///< The values are those at their centres.
        Vec3d corner, spacing;
        bool xFastest;
    };

    /// `pattern` has %T for the iteration.
    OpenPmdWriter(const std::filesystem::path& pattern, std::uint64_t iteration, double time, double step);
    OpenPmdWriter(const OpenPmdWriter&) = delete;
    OpenPmdWriter& operator=(const OpenPmdWriter&) = delete;
    ~OpenPmdWriter();

    void beginSpecies(const std::string& name, std::size_t count, double mass, double charge);
    void append(std::span<const Particle> particles);

    /// A stored 1 stands for `unit`.
    void beginMesh(const std::string& name, const Grid& grid, bool isVector, SiPowers powers, double unit);
    /// Whole rows, within one plane. Each cell has one value, or three for a vector.
    void append(std::span<const double> rows);

    void close();

private:
    struct Open;
    std::unique_ptr<Open> open_;
};

}  // namespace gyro
