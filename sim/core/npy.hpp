#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gyro {

/// The header of a NumPy file (format 1.0) that holds `count` records.
/// `descr` is their dtype as Python text, such as "[('id', '<i8')]".
std::string npyHeader(std::string_view descr, std::size_t count);

}  // namespace gyro
