#pragma once

// Long runs of numbers in files, read a little at a time.

#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string>

namespace gyro {

/// Opens a file for reading bytes, or refuses with the cause.
std::ifstream openForReading(const std::filesystem::path& path);

std::uint64_t bytesLeftIn(std::istream& file);

/// Fills as much of a span as it can, and tells how much that was.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// The rest of `file`, which must outlive the source.
ByteSource bytesFrom(std::istream& file);

/// A binary format for numbers.
class NumberFormat {
public:
    /// `code` is NumPy's, such as f4 or u8. What is no plain number is refused, by the file's own `name` for
    /// it.
    static NumberFormat named(std::string_view code, bool bigEndian, std::string_view name = "");

    std::size_t bytesEach() const { return bytesEach_; }

    /// Refuses a source that ends first.
    void read(const ByteSource& source, std::span<double> values) const;

private:
    std::size_t bytesEach_ = 0;
    void (*decode_)(const char*, std::span<double>) = nullptr;
    bool bigEndian_ = false;
};

/// Numbers with white space between. A `#` hides the rest of its line, and a `<` ends the text.
class TextNumbers {
public:
    /// `line` is where `file` stands, for messages; 0 if that is not known.
    explicit TextNumbers(std::istream& file, std::int64_t line = 0) : text_(*file.rdbuf()), line_(line) {}

    /// Refuses a word that is no number, and a text that ends first.
    void read(std::span<double> values);

    /// Whether nothing follows the last number read, not even a line end, so that it may have been cut.
    bool endsInNumber() const { return endsInNumber_; }
    bool isAtEnd() { return nextWord().empty(); }

private:
    const std::string& nextWord();

    std::streambuf& text_;
    std::int64_t line_, numbersRead_ = 0;
    std::string word_;
    bool endsInNumber_ = false;
};

}  // namespace gyro
