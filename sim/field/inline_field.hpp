// A field that one thread evaluates by itself, in the middle of a longer kernel.

#pragma once

#include "sim/field/analytic/closed_form_loops.hpp"
#include "sim/field/formula/formula_view.hpp"
#include "sim/field/table/samplers.hpp"
#include "sim/field/turbulence/waves.hpp"

namespace gyro {

/// Waves for the kernel in sim/push/untiled_sum.cuh. Their `k` is in whole turns in one period that all
/// share.
struct UntiledWaves {
    static constexpr int kMultiple = 8;  ///< They are padded to it with waves of no amplitude.
    /// It is added to each `phase`. Its last bit is worth 2^-23, and it keeps its exponent over 2^28 turns.
    static constexpr double kAlignsFraction = 0x1.8p29;

    const FreeWave* waves = nullptr;
    int count = 0;  ///< Zero if the spectrum is too wide for one period.
    double periodsPerMetre = 0;
};

/// Waves for the kernels in sim/push/wave_sums.cuh.
struct InlineWaves {
    /// Four threads share each tile, so a tile is padded to a multiple of four with waves of no amplitude.
    static constexpr int kSharers = 4, kLongestTile = 64;
    /// The most waves that fit into a block's shared memory, with their padding.
    static constexpr int kMostInShared = 640;

    const LatticeWave* waves = nullptr;
    const Tile* tiles = nullptr;
    int waveCount = 0, tileCount = 0;
    double scale = 1;
    bool areForTeams = false;  ///< Then each tile is padded to the longest.
    UntiledWaves untiled{};
};

struct InlineTable {
    const TableView* view = nullptr;  ///< Null if there is no table.
    const void* data = nullptr;
    TableStorage storage = TableStorage::Fp32;
    bool isCubic = false;
    Pose pose;

    template <typename Stored>
    GYRO_HOST_DEVICE Vec3d fromNodes(Vec3d x) const {
        const Nodes<Stored> nodes{static_cast<const Stored*>(data)};
        return isCubic ? view->at(x, CubicSampler<Stored>{nodes}) : view->at(x, LinearSampler<Stored>{nodes});
    }

    GYRO_SELDOM Vec3d at(Vec3d point) const {
        const Vec3d x = pose.toLocal(point);
        if (storage == TableStorage::Fp32) return pose.rotation.toWorld(fromNodes<float>(x));
        if (storage == TableStorage::Fp16) return pose.rotation.toWorld(fromNodes<Half>(x));
        return pose.rotation.toWorld(
            view->at(x, ChunkSampler<FetchByMemcpy>{{data}, storage == TableStorage::ChunkBytes}));
    }
};

struct InlineFormulas {
    const FormulaView* parts = nullptr;
    std::size_t count = 0;

    GYRO_HOST_DEVICE FieldValue at(Vec3d x) const {
        FieldValue sum;
        for (std::size_t k = 0; k < count; ++k) {
            const FormulaView& part = parts[k];
            const FieldValue own = part.ownAt(part.pose.toLocal(x), 0);
            sum.magnetic += part.inWorld(own.magnetic, x);
            if (part.hasElectric) sum.electric += part.inWorld(own.electric, x);
        }
        return sum;
    }

    /// The worst of FormulaView::strainOf().
    GYRO_HOST_DEVICE double strainOf(const StepsInBall& steps, double maxTurn, bool isAdaptive,
                                     double share) const {
        double strain = 0;
        for (std::size_t k = 0; k < count; ++k)
            strain = std::fmax(strain, parts[k].strainOf(steps, maxTurn, isAdaptive, share));
        return strain;
    }
};

/// Closed forms, with either formulas or waves at rest and one table of B. None of them changes in time. They
/// are summed in the order of Field::evaluate().
struct InlineField {
    InlineWaves waves;
    InlineTable table;
    InlineFormulas formulas;
    Vec3d uniform;
    const TaggedForm* forms = nullptr;
    std::size_t formCount = 0;
    bool areFormsLight = true;

    bool hasOnlyLightForms() const {
        return areFormsLight && formulas.count == 0 && waves.tileCount == 0 && table.view == nullptr;
    }

    /// A uniform field may lie under them.
    bool hasOnlyWaves() const { return waves.tileCount > 0 && formCount == 0 && table.view == nullptr; }

    template <std::size_t kForms>
    GYRO_HOST_DEVICE FieldValue formsAt(Vec3d x) const {
        FieldValue sum{uniform, {}};
        for (std::size_t form = 0; form < formCount; ++form)
            forms[form].template addAt<kForms>(x, 0, sum.magnetic, sum.electric);
        return sum;
    }
    GYRO_SELDOM FieldValue heavyFormsAt(Vec3d x) const { return formsAt<kAllForms>(x); }

    /// `ofWaves` is their sum, in units of their scale.
    GYRO_HOST_DEVICE FieldValue at(Vec3d x, Vec3f ofWaves) const {
        Vec3d b = vecCast<double>(ofWaves) * waves.scale;
        if (table.view != nullptr) b += table.at(x);
        return withForms(x, {b, {}});
    }

    GYRO_HOST_DEVICE FieldValue withForms(Vec3d x, FieldValue others) const {
        const FieldValue ofForms = areFormsLight ? formsAt<kLightForms>(x) : heavyFormsAt(x);
        return {others.magnetic + ofForms.magnetic, others.electric + ofForms.electric};
    }
};

}  // namespace gyro
