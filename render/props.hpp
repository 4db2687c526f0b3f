#pragma once

#include <glm/vec3.hpp>

#include "sim/geometry/mesh_tree.hpp"
#include "sim/live/picture.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// What a solid's colour says about it.
enum class Finish : std::uint8_t {
    Copper,
    Positive,
    Negative,
    Grounded,
    Steel,
    North,
    South,
    Matter,
    Screen,
    Planet,
    Field,
    Hole,
    Dose
};

struct FinishInfo {
    glm::vec3 colour;     ///< The screen's.
    const char* meaning;  ///< For the legend. It is empty where the thing's name says enough.
};

FinishInfo infoOf(Finish finish);

/// A solid thing in the scene, as it is drawn, named and clicked.
struct Prop {
    enum class Form : std::uint8_t { Solid, Coil, Wire, Magnet, Planet, Gun, Mesh, Outline };

    std::string path, name;
    Form form = Form::Solid;
    Solid solid;
    Finish finish = Finish::Steel;
    bool isGlass = false;
    bool isOneOfMany = false;                          ///< Such a coil is drawn thin.
    std::shared_ptr<const std::vector<Vec3d>> wire{};  ///< The solid's half.x is then the wire's own radius.
    std::shared_ptr<const MeshTree> tree{};
    std::shared_ptr<const Mesh> mesh{};

    bool operator==(const Prop&) const = default;
};

/// All that the view does not hide. Things with no size of their own get one that suits a view of `radius`
/// metres.
std::vector<Prop> propsOf(const Scene& scene, const Picture& picture, double radius);

}  // namespace gyro
