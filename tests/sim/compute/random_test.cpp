#include "sim/compute/random.hpp"

#include "tests/support/support.hpp"

namespace gyro {

// The first known-answer vector for Philox4x32-10 in the Random123 distribution (D. E. Shaw Research), and
// its third, whose counter and key are digits of pi.
TEST(Philox, GivesThePublishedAnswers) {
    const auto words = [](RandomBlock block) { return std::vector{block.x, block.y, block.z, block.w}; };
    EXPECT_EQ(words(philox(0, 0, 0)), (std::vector{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}));
    EXPECT_EQ(words(philox(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88)),
              (std::vector{0xd16cfe09U, 0x94fdccebU, 0x5001e420U, 0x24126ea1U}));
}

GYRO_SUITE_ON(Curand, Backend::Cuda);

TEST_P(Curand, DrawsTheSameStartsAsTheHost) {
    const Scene scene = sceneWith({"seed=9876543210123", "particles.count=1000", "particles.source=ball",
                                   "particles.spectrum=thermal"});
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    const std::vector<ParticleRecord> expected = particlesOf(Simulation(*cpu, scene));
    const std::vector<ParticleRecord> found = particlesOf(Simulation(device(), scene));
    for (std::size_t i = 0; i < found.size(); ++i) {
        ASSERT_LT(length(found[i].x - expected[i].x), 1e-13);
        ASSERT_LT(length(found[i].u - expected[i].u), 1e-13 * length(expected[i].u));
    }
}

}  // namespace gyro
