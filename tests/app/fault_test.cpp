#include <atomic>

#include "sim/compute/cpu_device.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/results.hpp"

namespace gyro {

/// Once told to, it fails as a GPU does.
class FailingDevice final : public CpuDevice {
public:
    FailingDevice() : CpuDevice(1) {}

    void finish() override {
        if (isLost) throw GpuFailure("the GPU failed while running a kernel: unspecified launch failure.");
    }

    void* allocate(std::size_t bytes) override {
        if (isFull) throw GpuOutOfMemory("this GPU has no {} of memory left.", formatBytes(bytes));
        return CpuDevice::allocate(bytes);
    }

    std::atomic<bool> isLost = false, isFull = false;
};

class FaultDriver : public WindowDriver {
protected:
    void TearDown() override { close(); }

    void openAndEdit(Device& device) {
        open("turbulence", {"particles.count=2000", "field.turbulence.modes=64"}, &device);
        type("field.turbulence.index", "1.25");
        ASSERT_TRUE(untilApplied());
    }

    void goOnWithTheCpu(std::string_view cause) {
        const Scene scene = session().editor().scene();
        ASSERT_TRUE(until([&] { return shows("Go on with the CPU"); }));
        EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {cause}));
        frames(3);
        click("Go on with the CPU");
        ASSERT_TRUE(until([&] { return session().playback().isUpToDate() && snapshot().steps > 3; }));
        EXPECT_EQ(session().playback().backend(), Backend::Cpu);
        EXPECT_EQ(session().editor().scene(), scene);
        EXPECT_EQ(scene.field.turbulence.index, 1.25);
        EXPECT_TRUE(session().editor().document().isUnsaved());
        EXPECT_TRUE(until([&] { return pixelsThatChange(3) > 100; }));
    }

    FailingDevice failing;
};

GYRO_SUITE_OF(FaultDriver, InjectedFault, Backend::Cpu);

TEST_P(InjectedFault, ALostDeviceKeepsTheSceneAndOffersTheCpu) {
    openAndEdit(failing);
    failing.isLost = true;
    goOnWithTheCpu("launch failure");
}

TEST_P(InjectedFault, AFailedAllocationInMidRunDoesToo) {
    openAndEdit(failing);
    failing.isFull = true;
    click("scene");  // Picking needs memory that nothing has needed before.
    goOnWithTheCpu("memory");
}

TEST_P(InjectedFault, AFailedAllocationForAnEditOnlyRefusesThat) {
    openAndEdit(failing);
    click("Pause");
    const Scene scene = session().editor().scene();
    click("particles");
    failing.isFull = true;
    type("particles.count", "3000");
    ASSERT_TRUE(until([&] { return shows("OK"); }));
    EXPECT_EQ(session().editor().scene(), scene);
    failing.isFull = false;
    click("Resume");
    EXPECT_TRUE(until([&, steps = snapshot().steps] { return snapshot().steps > steps + 2; }));
}

}  // namespace gyro
