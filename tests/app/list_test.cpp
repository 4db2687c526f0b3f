#include "tests/app/window_driver.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

GYRO_WINDOW_SUITE(ListsInTheWindow);

TEST_P(ListsInTheWindow, ASecondSourceFliesInItsOwnColour) {
    open("gyration", {"view.guides=false", "view.field_lines=0"});
    const auto pixelsOf = [this](Rgb colour) {
        const glm::vec3 wanted = glm::normalize(glm::vec3(colour.red, colour.green, colour.blue));
        const Image image = capture();
        const Area scene = areaOf("scene");
        int count = 0;
        for (std::size_t i = 0; i < image.pixels.size(); i += 3) {
            const glm::vec3 shown(image.pixels[i], image.pixels[i + 1], image.pixels[i + 2]);
            const auto x = static_cast<float>(i / 3 % 1280);
            if (x > scene.low.x && x < scene.high.x && glm::length(shown) > 90 &&
                glm::dot(glm::normalize(shown), wanted) > 0.995F)
                ++count;
        }
        return count;
    };
    click("particles");
    click("Duplicate");
    choose("source.0.species", "positron");
    choose("source.0.colour", "green");
    type("source.0.count", "5");
    ASSERT_TRUE(until([&] { return session().playback().isUpToDate() && snapshot().steps > 60; }));
    EXPECT_EQ(session().editor().scene().source(1).species, SpeciesName::Positron);
    EXPECT_EQ(snapshot().sources.at(1).moments.flying(), 5);

    SourceSettings green;
    green.colour = SourceColour::Green;
    EXPECT_GT(pixelsOf(colourOf({}, 0)), 300);
    EXPECT_GT(pixelsOf(colourOf(green, 1)), 300);
    EXPECT_LT(pixelsOf(colourOf({}, 1)), 30);
}

TEST_P(ListsInTheWindow, EveryTypeOfPartHasItsWidgetsAndCanBeUndone) {
    open("gyration");
    const Scene before = session().editor().scene();
    const Words labels{"Field in a box", "Dipole", "Magnetic bottle",   "Loop", "Solenoid",
                       "Magnet",         "Charge", "Table from a file", "Wire", "Formula"};
    for (std::size_t i = 0; const Section* section : findTable("field.part")->sections) {
        add(labels.at(i++));
        const TableRef part(session().editor().scene(), *findTable("field.part"), 0);
        ASSERT_EQ(&part.section(), section);
        for (const Key& key : section->keys) {
            EXPECT_EQ(shows(part.keyOf(key)) || shows(part.keyOf(key) + " x"), part.uses(key))
                << part.keyOf(key);
        }
        ASSERT_TRUE(untilApplied());
        press(ImGuiMod_Ctrl | ImGuiKey_Z);
        EXPECT_EQ(session().editor().scene(), before);
    }
}

TEST_P(ListsInTheWindow, APartIsEditedDuplicatedAndDeletedInFlight) {
    open("gyration", {"field.part.0.type=uniform", "field.part.0.name=coil"});
    const std::uint64_t run = snapshot().run;
    const auto fieldBecomes = [this](double tesla) {
        return until([=, this] { return std::fabs(snapshot().moments.field.mean() - tesla) < 1e-12; });
    };
    click("field.part.0");
    type("field.part.0.b z", "2 mT");
    ASSERT_TRUE(fieldBecomes(3e-3));
    click("Duplicate");
    ASSERT_TRUE(fieldBecomes(5e-3));
    EXPECT_EQ(session().editor().scene().field.parts.at(1).name, "coil 2");
    click("Delete");
    ASSERT_TRUE(fieldBecomes(3e-3));
    EXPECT_EQ(snapshot().run, run);
}

TEST_P(ListsInTheWindow, ADiagnosticsListHasWidgetsToo) {
    open("gyration");
    click("Run");
    click("Without a window");
    click("orbit Add");
    type("orbit.0.id", "7");
    EXPECT_TRUE(mentions(session().editor().document().commandLine(), {"--set orbit.0.id=7"}));
}

}  // namespace

}  // namespace gyro
