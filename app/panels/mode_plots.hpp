#pragma once

#include <future>

#include "app/widgets/form.hpp"
#include "render/gl.hpp"
#include "sim/field/turbulence/spectrum.hpp"

namespace gyro {

/// The modes' energy spectrum, with handles on its ends and its slope.
class SpectrumPlot {
public:
    void draw(const Form& form);

private:
    void drawHandles(const Form& form);

    std::shared_ptr<const ModeList> modes_;
    Curve measured_;
    double shortest_ = 0, longest_ = 0, lowest_ = 0,
           highest_ = 0;  ///< The axes, which hold still during a drag.
    bool dragging_ = false;
    double pivot_ = 1;
};

/// How isotropy improves with the number of modes, for the present spectrum. It is worked out in the
/// background.
class IsotropyPlot {
public:
    void draw(const Form& form);

private:
    TurbulenceSettings settings_;
    std::future<Curve> pending_;
    Curve curve_;
    std::shared_ptr<const ModeList> modes_;
    double present_ = 0;
};

/// The field's strength on a plane through the source.
class SlicePlot {
public:
    void draw(Ui& ui, Playback& playback);

    /// Stops the simulation from taking slices that nobody sees.
    void rest(Playback& playback) { request(playback, {normalAxis_, 0}); }

private:
    void request(Playback& playback, SliceRequest wanted);
    void upload(const FieldSlice& slice);

    int normalAxis_ = 2;
    SliceRequest requested_;
    std::shared_ptr<const FieldSlice> slice_;
    Range range_;
    gl::Texture texture_;
};

}  // namespace gyro
