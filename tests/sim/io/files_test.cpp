#include "sim/io/files.hpp"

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

TEST(OutputFile, OnlyThePartsOfDeadProcessesAreRemoved) {
    const TemporaryFolder folder;
    const std::string dead = folder.write("result.2000000000.part", "");  // Above any system's process ids.
    const std::vector<std::string> others{
        folder.write("result", ""), folder.write(partNameOf("result").string(), ""),
        folder.write("result..part", ""), folder.write("result.2000000000.part.txt", ""),
        folder.write("film.2000000000.part", "")};
    removeAbandonedParts(folder.path("result"));
    EXPECT_FALSE(std::filesystem::exists(dead));
    for (const std::string& file : others) EXPECT_TRUE(std::filesystem::exists(file)) << file;
}

TEST(OutputFile, SaysWhyItCannotBeWritten) {
    const TemporaryFolder folder;
    EXPECT_TRUE(
        refuses([&] { writeFile(folder.path("absent/result"), ""); }, {"absent/result", "No such file"}));
    EXPECT_TRUE(refuses([&] { writeFile(folder.path(), ""); }, {"is a folder"}));
}

}  // namespace gyro
