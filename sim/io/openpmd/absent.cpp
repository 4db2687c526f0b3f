// Stands in for reading.cpp and writing.cpp in a build without openPMD-api.

#include "sim/base/error.hpp"
#include "sim/io/openpmd.hpp"

namespace gyro {
namespace {

[[noreturn]] void refuseOpenPmd() {
    throw InputError("this build has no openPMD. Install openPMD-api with HDF5, and build again.");
}

}  // namespace

bool hasOpenPmd() {
    return false;
}

OpenPmdField openOpenPmdField(const std::filesystem::path&, const std::string&) {
    refuseOpenPmd();
}
OpenPmdSpecies readOpenPmdSpecies(const std::filesystem::path&, const std::string&) {
    refuseOpenPmd();
}

struct OpenPmdWriter::Open {};
OpenPmdWriter::OpenPmdWriter(const std::filesystem::path&, std::uint64_t, double, double) {
    refuseOpenPmd();
}
OpenPmdWriter::~OpenPmdWriter() = default;
void OpenPmdWriter::beginSpecies(const std::string&, std::size_t, double, double) {
    refuseOpenPmd();
}
void OpenPmdWriter::append(std::span<const Particle>) {
    refuseOpenPmd();
}
void OpenPmdWriter::beginMesh(const std::string&, const Grid&, bool, SiPowers, double) {
    refuseOpenPmd();
}
void OpenPmdWriter::append(std::span<const double>) {
    refuseOpenPmd();
}
void OpenPmdWriter::close() {
    refuseOpenPmd();
}

}  // namespace gyro
