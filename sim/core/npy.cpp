#include "sim/core/npy.hpp"

#include <fmt/format.h>

#include <bit>

namespace gyro {

static_assert(std::endian::native == std::endian::little, "Records are written as they lie in memory.");

std::string npyHeader(std::string_view descr, std::size_t count) {
    constexpr std::size_t kPreamble = 10;
    constexpr std::size_t kAlignment = 64;
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}", descr, count);
    text.append(kAlignment - 1 - (kPreamble + text.size()) % kAlignment, ' ').push_back('\n');

    std::string header("\x93NUMPY\x01\x00", 8);
    header.push_back(static_cast<char>(text.size() & 0xFF));
    header.push_back(static_cast<char>(text.size() >> 8));
    return header + text;
}

}  // namespace gyro
