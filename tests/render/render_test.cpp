#include <glm/glm.hpp>

#include "render/colour_map.hpp"
#include "render/headless_context.hpp"
#include "render/image.hpp"
#include "render/renderer.hpp"
#include "sim/live/painter.hpp"
#include "tests/support/starts.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

constexpr glm::ivec2 kSize{320, 201};

glm::vec3 colourOf(const Image& image, glm::ivec2 fromTopLeft) {
    const auto pixel =
        image.pixels.begin() + std::ptrdiff_t{3} * ((kSize.y - 1 - fromTopLeft.y) * kSize.x + fromTopLeft.x);
    return glm::vec3(pixel[0], pixel[1], pixel[2]) / 255.0F;
}

struct Drawing {
    Image image;
    Lens lens;
    std::string route;
};

Drawing drawStart(Device& device, const Scene& scene, bool allowInterop) {
    Simulation simulation(device, scene);
    Picture picture;
    Painter(simulation).paint(momentsOf(simulation), picture);
    const gl::Target target(kSize.x, kSize.y, GL_RGBA8);
    Renderer renderer(device.backend(), allowInterop, Renderer::Aim::Still);
    Camera camera;
    camera.follow(picture.encoding, 0);
    renderer.show(picture);
    renderer.showProps(propsOf(scene, picture, picture.encoding.unit));
    renderer.draw(camera.lens(scene.view, kSize), scene.view, {target.framebuffer, {0, 0}, kSize}, INFINITY);
    return {readPixels(kSize), camera.lens(scene.view, kSize), std::string(renderer.upload().route())};
}

}  // namespace

class Drawn : public OnBackend {
protected:
    void SetUp() override {
        OnBackend::SetUp();
        try {
            if (!IsSkipped()) context_.emplace();
        } catch (const Error& error) {
            GTEST_SKIP() << error.what();
        }
    }

private:
    std::optional<HeadlessContext> context_;
};

INSTANTIATE_TEST_SUITE_P(On, Drawn, testing::Values(Backend::Cpu, Backend::Cuda),
                         [](const auto& test) { return std::string(nameOf(test.param)); });

TEST_P(Drawn, ParticlesGlowWhereTheyAreInTheLegendsColoursAtAnyScale) {
    const TemporaryFolder folder;
    for (const double scale : {1e-6, 1.0, 1000 * kParsec}) {
        // Far from the origin, too. One moves along the field and one against it.
        const std::array starts{Start{Vec3d{1e6, 1, 0.5} * scale, {0, 0, 1}},
                                Start{Vec3d{1e6, -1, 0} * scale, {0, 0, -1}}};
        writeStarts(folder.path("starts.csv"), starts);
        const Drawing drawing =
            drawStart(device(),
                      sceneWith({"particles.file=" + folder.path("starts.csv"),
                                 fmt::format("field.uniform=[0,0,{}]", 0.01 / scale), "view.colour=pitch",
                                 "view.field_lines=0", "view.bloom=0", "view.exposure=-1.5"}),
                      true);
        for (float place = 0; const Start& start : starts) {
            const glm::vec3 shown =
                colourOf(drawing.image, drawing.lens.pixelOf(start.x).value_or(glm::vec2(0)));
            EXPECT_GT(glm::length(shown), 0.4F) << scale;
            EXPECT_GT(glm::dot(glm::normalize(shown),
                               glm::normalize(glm::sqrt(colourAt(Colouring::Pitch, place++)))),
                      0.99F)
                << scale;
        }
        EXPECT_LT(glm::length(colourOf(drawing.image, kSize / 2)), 0.1F);
    }
}

TEST_P(Drawn, InteropAndTheHostCopyGiveOnePicture) {
    const Scene scene = sceneWith({"particles.count=50001", "particles.source=ball", "particles.radius=50",
                                   "field.turbulence.modes=32"});
    const Drawing direct = drawStart(device(), scene, true);
    const Drawing copied = drawStart(device(), scene, false);
    EXPECT_GT(glm::length(colourOf(direct.image, kSize / 2)), 0.3F);
    EXPECT_TRUE(direct.image.pixels == copied.image.pixels);
    EXPECT_EQ(copied.route, GetParam() == Backend::Cuda ? "host copy" : "CPU back end");
    if (GetParam() == Backend::Cuda && gl::rendererName().starts_with("NVIDIA")) {
        EXPECT_EQ(direct.route, "interop");
    }
}

TEST_P(Drawn, ASolidHidesWhatIsBehindItUnlessItIsGlassOrHidden) {
    const TemporaryFolder folder;
    // Seen from +x, one particle is in front of the globe and one behind it.
    const std::array starts{Start{{1.5, 0.4, 0}, {0, 0, 1}}, Start{{-1.5, -0.4, 0.1}, {0, 0, 1}}};
    writeStarts(folder.path("starts.csv"), starts);
    const auto glowOf = [&](const std::string& projection, const std::string& setting, std::size_t index) {
        Words settings{"field.dipole.radius=1",
                       "field.dipole.strength=1",
                       "view.azimuth=0",
                       "view.elevation=0",
                       "view.center=[0,0,0]",
                       "view.radius=2",
                       "view.field_lines=0",
                       "view.bloom=0",
                       "view.projection=" + projection,
                       setting};
        const Drawing empty = drawStart(device(), sceneWith(settings), true);
        settings.push_back("particles.file=" + folder.path("starts.csv"));
        const Drawing drawing = drawStart(device(), sceneWith(settings), true);
        const glm::vec2 pixel = drawing.lens.pixelOf(starts.at(index).x).value_or(glm::vec2(0));
        return glm::distance(colourOf(drawing.image, pixel), colourOf(empty.image, pixel));
    };
    for (const char* projection : {"perspective", "orthographic"}) {
        EXPECT_GT(glowOf(projection, "seed=1", 0), 0.2F);
        EXPECT_LT(glowOf(projection, "seed=1", 1), 0.01F);
        EXPECT_GT(glowOf(projection, "view.glass=field.dipole", 1), 0.2F);
        EXPECT_GT(glowOf(projection, "view.hidden=field.dipole", 1), 0.2F);
    }
}

TEST(Lens, ARayThroughAPointsPixelMeetsIt) {
    const Lens lens({5, 6, 7}, 2, {}, kSize);
    const Vec3d point{4, 7, 8};
    ViewSettings parallel;
    parallel.projection = Projection::Orthographic;
    for (const Lens& each : {lens, Lens({5, 6, 7}, 2, parallel, kSize)}) {
        const Ray ray = each.rayThrough(each.pixelOf(point).value_or(glm::vec2(0)));
        EXPECT_LT(length(ray.direction - unit(point - ray.origin)), 1e-6);
    }
    EXPECT_FALSE(lens.pixelOf(lens.eye() * 2 - Vec3d{5, 6, 7}));
    EXPECT_GT(lens.up().z, 0);
}

TEST(Camera, KeepsAGrowingCloudInViewUnlessToldNotTo) {
    Camera camera;
    Encoding cloud;
    for (int frame = 0; frame < 600; ++frame) {
        cloud.unit = 1 + 0.02 * frame;
        cloud.origin = {0, 0, 0.05 * frame};
        camera.follow(cloud, 1.0 / 60);
        const glm::vec2 centre = camera.lens({}, kSize).pixelOf(cloud.origin).value_or(glm::vec2(0));
        ASSERT_LT(glm::distance(centre, glm::vec2(kSize) / 2.0F), kSize.y / 3);
    }
    EXPECT_NEAR(cloud.unit / camera.lens({}, kSize).metresPerPixel(), kSize.y / 2.0, 10);
    const Vec3d eye = camera.lens({}, kSize).eye();
    camera.setFollowing(false);
    camera.follow({}, 1);
    EXPECT_EQ(camera.lens({}, kSize).eye(), eye);
}

}  // namespace gyro
