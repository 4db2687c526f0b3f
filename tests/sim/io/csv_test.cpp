#include "sim/io/csv.hpp"

#include "sim/io/number_table.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

std::vector<double> valuesIn(std::string_view text) {
    const TemporaryFolder folder;
    const NumberTable table = readNumberTable(folder.write("points.csv", text), {"x", "y", "z"});
    std::vector<double> values;
    for (std::size_t i = 0; i < table.rows(); ++i)
        values.insert(values.end(), table.row(i).begin(), table.row(i).end());
    return values;
}

}  // namespace

TEST(Csv, ReadsAFileHoweverItWasSaved) {
    const std::vector<double> expected{1.5, -2, 3000, 4, 5, 0.25};
    for (const char* text : {
             "x,y,z\n1.5,-2,3000\n4,5,0.25\n",
             "1.5,-2,3000\n4,5,0.25",
             "\xEF\xBB\xBFx,y,z\r\n1.5,-2,3000\r\n4,5,0.25\r\n",
             "x;y;z\n1,5;-2;3000\n4;5;0,25\n",
             "x\ty\tz\n1.5\t-2\t3000\n4\t5\t0.25\n",
             "# x y z\n1.5  -2 3e3\n  4 5 .25\n",
             "Z, name, X, Y\n3000, \"a, b\", 1.5, -2\n0.25, c, 4, 5\n",
             "My points,,\n\n\"x\",\"y\",\"z\",\n\"1.5\",-2,3.0D+03,\n,,\n+4,5,0.25,\n",
         }) {
        EXPECT_EQ(valuesIn(text), expected) << text;
    }
    EXPECT_TRUE(valuesIn("x,y,z\n").empty());
}

TEST(Csv, NamesTheLineAndTheCause) {
    const auto refused = [](std::string_view text, std::initializer_list<std::string_view> parts) {
        return refuses([&] { valuesIn(text); }, parts);
    };
    EXPECT_TRUE(refused("x,y,z\n1,2,3\n1,nan,3\n", {"points.csv:3", "column y", "not a finite number"}));
    EXPECT_TRUE(refused("x,y,z\n\n1,2\n", {"points.csv:3", "2 values"}));
    EXPECT_TRUE(refused("x,y,z\n1,5,2,5,3,5\n", {"points.csv:2", "6 values"}));
    EXPECT_TRUE(refused("x,y,z\n#N/A,2,3\n", {"points.csv:2", "#N/A"}));
    EXPECT_TRUE(refused("x,y,w\n1,2,3\n", {"points.csv", "x,y,z"}));
    EXPECT_TRUE(refused("x,y,z,x\n1,2,3,4\n", {"two columns"}));
    EXPECT_TRUE(refused("x;y;z\n1,234;2;3\n", {"points.csv:2", "decimals or thousands"}));
    EXPECT_TRUE(refused("1,2,3\nx,y,z\n4,5,6\n", {"points.csv:2"}));
    EXPECT_TRUE(refused("", {"empty"}));
    EXPECT_TRUE(refused(std::string_view("x\0,\0y\0", 6), {"UTF-8"}));
    EXPECT_TRUE(
        refuses([] { readNumberTable("no-such-file.csv", {"x"}); }, {"no-such-file.csv", "No such file"}));
}

}  // namespace gyro
