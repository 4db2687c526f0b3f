#pragma once

#include <cstddef>
#include <string_view>

// CUDA reports a kernel's registers and memory but not its length, so that is read from the ELF images.

namespace gyro {

/// The bytes of the section called `name` in an ELF image; empty if there is none.
std::string_view elfSection(std::string_view image, std::string_view name);

/// The machine code of one of this program's kernels for an architecture such as 90; 0 if it is not known.
std::size_t codeSizeOf(const void* kernel, int architecture);

}  // namespace gyro
