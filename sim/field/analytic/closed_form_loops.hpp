#pragma once

#include <algorithm>
#include <cstring>

#include "sim/field/analytic/closed_form.hpp"

namespace gyro {

template <typename Form>
GYRO_HOST_DEVICE void addForm(const Form& form, Vec3d x, double time, Vec3d& magnetic, Vec3d& electric) {
    if constexpr (HasMagnetic<Form>) magnetic += form.magneticAt(x, time);
    if constexpr (HasElectric<Form>) electric += form.electricAt(x, time);
}

/// One of several closed forms and a tag that says which. A GPU can read it, unlike a std::variant.
template <typename... Forms>
class Tagged {
public:
    explicit Tagged(const std::variant<Forms...>& form) : tag_(form.index()) {
        static_assert((std::is_trivially_copyable_v<Forms> && ...),
                      "A closed form holds plain numbers only.");
        std::visit([this](const auto& held) { std::memcpy(bytes_, &held, sizeof held); }, form);
    }

    /// Calls `use` with the form, which must be one of the first `kForms` types.
    template <std::size_t kForms, typename Use>
    GYRO_HOST_DEVICE void visit(const Use& use) const {
        visitAmong<kForms>(use, std::index_sequence_for<Forms...>());
    }

    template <std::size_t kForms>
    GYRO_HOST_DEVICE void addAt(Vec3d x, double time, Vec3d& magnetic, Vec3d& electric) const {
        visit<kForms>([&](const auto& form) { addForm(form, x, time, magnetic, electric); });
    }

private:
    template <std::size_t kForms, typename Use, std::size_t... kTags>
    GYRO_HOST_DEVICE void visitAmong(const Use& use, std::index_sequence<kTags...> /*tags*/) const {
        (visitAs<Forms, kTags, (kTags < kForms)>(use), ...);
    }

    template <typename Form, std::size_t kTag, bool kMayBe, typename Use>
    GYRO_HOST_DEVICE void visitAs(const Use& use) const {
        if constexpr (kMayBe) {
            if (tag_ == kTag) use(*reinterpret_cast<const Form*>(bytes_));
        }
    }

    std::size_t tag_;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array has no device functions.
    alignas(Forms...) unsigned char bytes_[std::max({sizeof(Forms)...})] = {};
};

using TaggedForm = ClosedFormTypes::Into<Tagged>;

/// The first types need few registers, so a scene with no others gets a kernel of its own.
inline constexpr std::size_t kLightForms = 3, kAllForms = std::variant_size_v<ClosedForm>;

/// Sums all closed forms at each point, in the order of the scene.
template <std::size_t kForms>
struct SumClosedForms {
    Vec3d uniform;
    const TaggedForm* forms;
    std::size_t count;
    bool putsMagnetic;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        Vec3d magnetic = uniform;
        Vec3d electric;
        for (std::size_t form = 0; form < count; ++form)
            forms[form].template addAt<kForms>(pass.points[i], pass.timeAt(i), magnetic, electric);
        if (putsMagnetic) pass.putMagnetic(i, magnetic);
        if (pass.electric != nullptr) pass.putElectric(i, electric);
    }
};

}  // namespace gyro
