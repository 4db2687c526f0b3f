#pragma once

#include "sim/io/numbers.hpp"

namespace gyro {

/// The bytes of base64 text, up to the first character that is neither that nor white space. Several padded
/// pieces may follow each other. `file` must outlive the source.
ByteSource fromBase64(std::istream& file);

/// The `total` bytes of zlib streams that follow each other. It reads `source` ahead, and refuses damaged
/// data.
ByteSource inflated(ByteSource source, std::uint64_t total);

}  // namespace gyro
