#include "sim/base/units.hpp"

#include "tests/support/support.hpp"

namespace gyro {

TEST(Units, ReadsEachKindOfQuantity) {
    EXPECT_DOUBLE_EQ(parseQuantity("1 MeV", Unit::Joule), 1.602176634e-13);
    EXPECT_DOUBLE_EQ(parseQuantity("2eV", Unit::Joule), 3.204353268e-19);
    EXPECT_DOUBLE_EQ(parseQuantity("1 EeV", Unit::Joule), 0.1602176634);
    EXPECT_DOUBLE_EQ(parseQuantity("5 uG", Unit::Tesla), 5e-10);
    EXPECT_DOUBLE_EQ(parseQuantity("5 µG", Unit::Tesla), 5e-10);
    EXPECT_DOUBLE_EQ(parseQuantity("100 pc", Unit::Metre), 3.0856775814913673e18);
    EXPECT_DOUBLE_EQ(parseQuantity("2 d", Unit::Second), 172'800);
    EXPECT_DOUBLE_EQ(parseQuantity("90 deg", Unit::Radian), kPi / 2);
    EXPECT_DOUBLE_EQ(parseQuantity("-2 e", Unit::Coulomb), -3.204353268e-19);
    EXPECT_DOUBLE_EQ(parseQuantity("1.5D3 kV/m", Unit::VoltPerMetre), 1.5e6);
}

TEST(Units, OneValueIsOneDoubleHoweverItIsSpelt) {
    for (const char* text : {"100 um", "0.1 mm", "1e-4", "1e5 nm", "0.01cm"})
        EXPECT_EQ(parseQuantity(text, Unit::Metre), 1e-4) << text;
}

TEST(Units, SaysWhatIsWrong) {
    EXPECT_TRUE(refuses([] { parseQuantity("5 m", Unit::Tesla); }, {"a length", "a magnetic field"}));
    EXPECT_TRUE(refuses([] { parseQuantity("1 Mev", Unit::Joule); }, {"unknown unit \"Mev\"", "1 MeV"}));
    EXPECT_TRUE(refuses([] { parseQuantity("1,5 mT", Unit::Tesla); }, {"comma"}));
    EXPECT_TRUE(refuses([] { parseQuantity("", Unit::Tesla); }, {"is not a magnetic field"}));
    for (const char* text : {"nan", "inf mT", "1e999", "1e305 ZT"})
        EXPECT_TRUE(refuses([&] { parseQuantity(text, Unit::Tesla); }, {"finite"})) << text;
}

TEST(Units, ShowsAValueInTheUnitThatSuitsIt) {
    EXPECT_EQ(formatQuantity(1.234e-6, Unit::Second), "1.23 µs");
    EXPECT_EQ(formatQuantity(0.9999, Unit::Metre), "1 m");
    EXPECT_EQ(formatQuantity(12'345e3, Unit::Metre), "12300 km");
    EXPECT_EQ(formatQuantity(3000 * kParsec, Unit::Metre), "3 kpc");
}

TEST(Units, WhatIsWrittenReadsBackToTheLastBit) {
    RandomStream random(1, Purpose::Sample, 0);
    for (const Unit unit : {Unit::None, Unit::Metre, Unit::Second, Unit::Joule, Unit::Tesla, Unit::Radian}) {
        for (int i = 0; i < 200; ++i) {
            const double value = std::pow(10, 50 * random.uniform() - 25);
            EXPECT_EQ(parseQuantity(formatExactly(value, unit), unit), value);
        }
    }
    EXPECT_EQ(formatExactly(parseQuantity("1 MeV", Unit::Joule), Unit::Joule), "1 MeV");
}

}  // namespace gyro
