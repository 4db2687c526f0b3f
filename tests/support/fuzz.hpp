#pragma once

#include <fstream>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/random.hpp"
#include "tests/support/support.hpp"

namespace gyro {

/// `sample` with a few bytes or words changed, dropped, doubled or put in.
inline std::string mutated(std::string sample, RandomStream& random) {
    static const Words words{"0",
                             "-1",
                             "1e308",
                             "1e-320",
                             "nan",
                             "inf",
                             "99999999999999999999",
                             "4294967296",
                             "2147483648",
                             "\"",
                             "'",
                             "[",
                             "]",
                             "{",
                             "}",
                             "<",
                             ">",
                             "=",
                             ",",
                             ";",
                             ".",
                             "\n",
                             "\r",
                             "#",
                             " ",
                             "\xFF\xFF\xFF\x7F",
                             "\xC2",
                             std::string(1, '\0'),
                             "[[region]]\n",
                             "\\"};
    const auto below = [&](std::size_t limit) {
        return std::min(limit - 1, static_cast<std::size_t>(random.uniform() * static_cast<double>(limit)));
    };
    for (std::size_t changes = 1 + below(3); changes > 0; --changes) {
        const std::size_t at = below(sample.size() + 1);
        const std::size_t digit = std::min(sample.find_first_of("0123456789", at), sample.size());
        switch (below(6)) {
            case 0: sample.replace(at, 1, 1, static_cast<char>(below(256))); break;
            case 1: sample.erase(at, below(40) == 0 ? sample.size() : 1 + below(12)); break;
            case 2: sample.insert(at, sample.substr(below(sample.size() + 1), below(60))); break;
            case 3: sample.insert(at, words[below(words.size())]); break;
            default:
                sample.replace(digit, sample.find_first_not_of("0123456789.", digit) - digit,
                               words[below(9)]);
                break;
        }
    }
    return sample;
}

/// Has `read` take `sample`, and then mutations of it in a file called `name`. Each must be read or refused
/// as bad input. GYROLUME_FUZZ_ROUNDS and GYROLUME_SEED ask for more and others.
inline testing::AssertionResult survivesMutations(const std::string& name, const std::string& sample,
                                                  const std::function<void(const std::string&)>& read) {
    const TemporaryFolder folder;
    const std::string file = folder.write(name, sample);
    read(file);
    const auto rounds =
        static_cast<std::uint64_t>(parseNumber(platform::environment("GYROLUME_FUZZ_ROUNDS")).value_or(100));
    const auto seed =
        static_cast<std::uint64_t>(parseNumber(platform::environment("GYROLUME_SEED")).value_or(1));
    for (std::uint64_t round = 0; round < rounds; ++round) {
        RandomStream random(seed, Purpose::Sample, round);
        const std::string bytes = mutated(sample, random);
        std::ofstream(file, std::ios::binary) << bytes;
        try {
            read(file);
        } catch (const InputError&) {
            continue;
        } catch (const std::exception& failure) {
            return testing::AssertionFailure()
                   << name << ", round " << round << ": " << failure.what() << "\n"
                   << bytes.substr(0, 2000);
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace gyro
