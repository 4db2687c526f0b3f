#include "sim/scene/compare.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

constexpr const char* kListsScene = R"(
    orbit = [{ id = 3 }]
    region = [{ rate = 2 }]
    [particles]
    count = 5
    [[source]]
    name = "ions"
    species = "alpha"
    colour = "red"
    [[source]]
    mass = "4 u"
    charge = "2 e"
    [field.turbulence]
    edit = [{ k = [0, 0, 1], b = [1, 0, 0] }, { mode = 2, state = "muted" }]
    [[field.part]]
    type = "dipole"
    radius = "3 m"
    [[field.part]]
    type = "table"
    quantity = "e"
    unit = "2 kV/m"
    file = "."
    [[field.part]]
    type = "mirror"
    length = "7 m"
)";

Scene listsWith(const Words& settings) {
    return parseScene(kListsScene, "lists.toml", "/", settings).scene;
}

TEST(Lists, AreSavedAndReadUnchanged) {
    EXPECT_EQ(parseScene(toToml(listsWith({}), "/"), "saved", "/").scene, listsWith({}));
}

TEST(Lists, SetChangesAppendsAndRemovesItems) {
    const Scene scene = listsWith({"source.2.species=muon", "source.0=", "field.part.0.type=mirror",
                                   "field.part.0.ratio=9", "field.part.1=", "orbit="});
    ASSERT_EQ(scene.sourceCount(), 3U);
    EXPECT_EQ(scene.source(2).species, SpeciesName::Muon);
    ASSERT_EQ(scene.field.parts.size(), 2U);
    EXPECT_EQ(std::get<MirrorSettings>(scene.field.parts[0].settings).ratio, 9);
    EXPECT_EQ(std::get<MirrorSettings>(scene.field.parts[1].settings).length, 7);
    EXPECT_EQ(scene.diagnostics, DiagnosticSettings{});
}

TEST(Lists, SettingsLeadFromAnySceneToAnyOther) {
    const std::vector<Words> variants{
        {},
        {"source=", "field.part=", "orbit=", "region=", "field.turbulence="},
        {"field.part.0=", "source.0=", "particles=", "orbit.1.id=4"},
        {"field.part.1.type=uniform", "field.part.2.type=table", "field.part.2.bake=true"}};
    for (const Words& from : variants) {
        const Scene start = listsWith(from);
        for (const Words& to : variants) {
            Words settings = from;
            std::ranges::copy(settingsBetween(start, listsWith(to)), std::back_inserter(settings));
            EXPECT_EQ(toToml(listsWith(settings), "/"), toToml(listsWith(to), "/"));
        }
    }
}

TEST(Lists, AMistakeIsNamedWithItsLine) {
    const auto refusesText = [](const char* text, std::initializer_list<std::string_view> parts) {
        return refuses([&] { parseScene(text, "a.toml", "."); }, parts);
    };
    EXPECT_TRUE(refusesText("\n[[field.part]]\nradius = 1", {"a.toml:2", "needs its type", "dipole"}));
    EXPECT_TRUE(refusesText("[[field.part]]\ntype = 'dipol'", {"a.toml:2", "\"dipole\"?"}));
    EXPECT_TRUE(refusesText("[[field.part]]\ntype = 'dipole'\nratio = 2",
                            {"a.toml:3", "field.part.0.ratio", "type dipole"}));
    EXPECT_TRUE(refusesText("[field.part]\ntype = 'dipole'", {"a.toml:1", "[[field.part]]"}));
    EXPECT_TRUE(refusesText("[[source]]\n[[source]]\nmass = '1 u'", {"a.toml:3", "source.1.charge"}));
    EXPECT_TRUE(refusesText("[[field.part]]\ntype = 'table'\nquantity = 'e'\nunit = '1 mT'",
                            {"a.toml:4", "electric"}));
    EXPECT_TRUE(refusesText("field.table.bake = true\n[[field.part]]\ntype = 'table'\nbake = true",
                            {"a.toml:4", "baked already"}));
    EXPECT_TRUE(refuses([] { sceneWith({"source.1.count=5"}); }, {"no source.1", "0 sources"}));
    EXPECT_TRUE(refuses([] { sceneWith({"field.part.0.radius=5"}); }, {"needs its type"}));
}

TEST(Roles, OnlyPhysicsKeysSetScenesApart) {
    const Scene saved = listsWith({});
    const Scene sameRun = listsWith({"source.0.name=other", "launch.threads=64", "field.part.1.sort=true",
                                     "emission.buffer=9", "view.zoom=3", "orbit.1.id=1"});
    EXPECT_EQ(withMethodsAndViewOf(saved, sameRun), sameRun);
    for (const char* setting :
         {"source.1.count=3", "field.part.2.ratio=2", "field.part.0.rotation=0,1,0", "emission.thinning=2"})
        EXPECT_EQ(withMethodsAndViewOf(saved, listsWith({setting})), saved) << setting;
}

TEST(Effects, FollowFromTheKeysThatChanged) {
    const Scene before = listsWith({});
    const auto restarts = [&](const char* setting) {
        return hasEffect(before, listsWith({setting}), {Effect::Restart});
    };
    const auto rebuilds = [&](const char* setting) {
        return hasEffect(before, listsWith({setting}), {Effect::Rebuild});
    };
    EXPECT_TRUE(restarts("source.1.energy=2 keV") && restarts("source.1=") && restarts("source.2.count=1"));
    EXPECT_FALSE(restarts("source.0.colour=green") || restarts("field.part.0.radius=1") ||
                 restarts("source.0.radius=5"));
    EXPECT_TRUE(rebuilds("field.part.0.radius=1") && rebuilds("field.part.2=") &&
                rebuilds("field.turbulence.edit.0.phase=1"));
    EXPECT_FALSE(rebuilds("field.part.0.name=Earth") || rebuilds("region.0.rate=3"));
}

}  // namespace

}  // namespace gyro
