#pragma once

#include <set>

#include "app/capture/capture.hpp"
#include "app/model/recovery.hpp"
#include "app/widgets/form.hpp"

namespace gyro {

/// The cards at the top of the scene: progress, offers, messages and warnings.
class Notices {
public:
    Notices(const Form& form, Playback& playback, Recovery& recovery, Capture& capture)
        : form_(form), playback_(playback), recovery_(recovery), capture_(capture) {}

    /// With `onlyMessages`, it leaves out what concerns the run. With `withoutOffers`, it leaves out what
    /// would distract a class.
    void draw(Area scene, bool onlyMessages, bool withoutOffers);
    /// Whether the user has accepted the offer to go on with the CPU after a failure of the GPU.
    bool wantsCpu() const { return wantsCpu_; }

private:
    const Form& form_;
    Playback& playback_;
    Recovery& recovery_;
    Capture& capture_;
    std::set<std::string> hiddenWarnings_;
    bool wantsCpu_ = false;
};

}  // namespace gyro
