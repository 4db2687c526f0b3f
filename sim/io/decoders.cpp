#include "sim/io/decoders.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "sim/base/error.hpp"

namespace gyro {
namespace {

constexpr std::array<std::int8_t, 256> kSixBits = [] {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::int8_t, 256> table{};
    table.fill(-1);
    for (std::int8_t value = 0; const char digit : kDigits)
        table[static_cast<unsigned char>(digit)] = value++;
    return table;
}();

class Base64Decoder {
public:
    explicit Base64Decoder(std::istream& file) : text_(*file.rdbuf()) {}

    std::size_t read(std::span<char> bytes) {
        std::size_t filled = 0;
        for (int next = text_.sgetc(); filled < bytes.size() && next >= 0; next = text_.snextc()) {
            if (next == '=') bitCount_ = 0;
            if (next == '=' || next <= ' ') continue;
            const std::int8_t digit = kSixBits[static_cast<std::size_t>(next)];
            if (digit < 0) break;
            bits_ = bits_ << 6 | static_cast<std::uint8_t>(digit);
            bitCount_ += 6;
            if (bitCount_ < 8) continue;
            bitCount_ -= 8;
            bytes[filled++] = static_cast<char>(bits_ >> bitCount_);
        }
        return filled;
    }

private:
    std::streambuf& text_;
    unsigned bits_ = 0, bitCount_ = 0;
};

class Inflater {
public:
    Inflater(ByteSource source, std::uint64_t total)
        : source_(std::move(source)), left_(total), input_(1 << 16) {
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    std::size_t read(std::span<char> bytes) {
        stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
        stream_.avail_out = static_cast<uInt>(bytes.size());
        left_ -= std::min<std::uint64_t>(left_, bytes.size());
        // After the last byte comes a checksum, which must be read too.
        for (int status = Z_OK; stream_.avail_out > 0 || (left_ == 0 && status != Z_STREAM_END);) {
            if (stream_.avail_in == 0) {
                stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
                stream_.avail_in = static_cast<uInt>(source_(input_));
            }
            status = inflate(&stream_, Z_NO_FLUSH);
            if (status == Z_BUF_ERROR && stream_.avail_out > 0) break;
            if (status != Z_OK && status != Z_STREAM_END)
                throw InputError("its compressed data is truncated or damaged.");
            if (status == Z_STREAM_END) inflateReset(&stream_);
        }
        return bytes.size() - stream_.avail_out;
    }

private:
    ByteSource source_;
    std::uint64_t left_;
    std::vector<char> input_;
    z_stream stream_{};
};

}  // namespace

ByteSource fromBase64(std::istream& file) {
    return [decoder = std::make_shared<Base64Decoder>(file)](std::span<char> bytes) {
        return decoder->read(bytes);
    };
}

ByteSource inflated(ByteSource source, std::uint64_t total) {
    return [inflater = std::make_shared<Inflater>(std::move(source), total)](std::span<char> bytes) {
        return inflater->read(bytes);
    };
}

}  // namespace gyro
