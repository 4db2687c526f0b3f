#include "sim/field/turbulence/cuda/machine_code.hpp"

#include <cuda_runtime_api.h>
#include <elf.h>

#include <cstring>
#include <string>
#include <utility>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

std::string_view partOf(std::string_view image, std::size_t offset, std::size_t size) {
    return offset <= image.size() ? image.substr(offset, size) : std::string_view();
}

/// Zeros where the image is too short.
template <typename Record>
Record recordAt(std::string_view image, std::size_t offset) {
    Record record{};
    if (const std::string_view bytes = partOf(image, offset, sizeof record); bytes.size() == sizeof record) {
        std::memcpy(&record, bytes.data(), bytes.size());
    }
    return record;
}

/// The GPU images in this program, which the build leaves uncompressed.
const std::string& ownGpuImages() {
    static const std::string images = [] {
        try {
            return std::string(elfSection(readFile(platform::ownExecutable()), ".nv_fatbin"));
        } catch (const Error&) {
            return std::string();
        }
    }();
    return images;
}

std::string nameOfKernel([[maybe_unused]] const void* kernel) {
    const char* name = "";
#if CUDART_VERSION >= 12030
    if (cudaFuncGetName(&name, kernel) != cudaSuccess) cudaGetLastError();
#endif
    return name;
}

}  // namespace

std::string_view elfSection(std::string_view image, std::string_view name) {
    const auto header = recordAt<Elf64_Ehdr>(image, 0);
    const auto section = [&](std::size_t index) {
        return recordAt<Elf64_Shdr>(image, header.e_shoff + index * header.e_shentsize);
    };
    const std::size_t names = section(header.e_shstrndx).sh_offset;
    const std::string terminated = std::string(name) + '\0';
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const Elf64_Shdr entry = section(index);
        if (partOf(image, names + entry.sh_name, terminated.size()) == terminated)
            return partOf(image, entry.sh_offset, entry.sh_size);
    }
    return {};
}

std::size_t codeSizeOf(const void* kernel, int architecture) {
    const std::string_view images = ownGpuImages();
    const std::string section = ".text." + nameOfKernel(kernel);
    for (std::size_t at = images.find(ELFMAG); at != std::string_view::npos;
         at = images.find(ELFMAG, at + 1)) {
        const auto header = recordAt<Elf64_Ehdr>(images, at);
        // From version 8 of the format, the architecture is in the second byte of the flags.
        const unsigned flags = header.e_ident[EI_ABIVERSION] >= 8 ? header.e_flags >> 8 : header.e_flags;
        if (std::cmp_not_equal(flags & 0xFF, architecture)) continue;
        if (const std::string_view code = elfSection(images.substr(at), section); !code.empty())
            return code.size();
    }
    return 0;
}

}  // namespace gyro
