#include "sim/core/files.hpp"

#include "tests/support/support.hpp"

namespace gyro {

TEST(OutputFile, LeavesTheOldFileAloneUntilItIsWhole) {
    const TemporaryFolder folder;
    const std::string path = folder.write("result", "old");
    OutputFile(path).write("half of the n");
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    writeFile(path, "new");
    EXPECT_EQ(readFile(path), "new");
}

TEST(OutputFile, SaysWhyItCannotBeWritten) {
    const TemporaryFolder folder;
    EXPECT_TRUE(
        refuses([&] { writeFile(folder.path("absent/result"), ""); }, {"absent/result", "No such file"}));
    EXPECT_TRUE(refuses([&] { writeFile(folder.path(), ""); }, {"is a folder"}));
}

}  // namespace gyro
