#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"

namespace gyro {

struct Message {
    std::string text;
    bool isError = false;
    Stopwatch age;
    bool offersCpu = false;
};

/// What the window has to tell its user. A new message replaces the last.
class Messages {
public:
    /// Runs `action`, and shows what it throws. Tells whether it succeeded.
    bool attempt(const std::function<void()>& action) {
        try {
            action();
            return true;
        } catch (const std::exception& error) {
            complain(error.what(), isOfGpu(error));
            return false;
        }
    }

    void tell(std::string text) { current_ = Message{std::move(text), false, {}}; }
    void complain(std::string text, bool offersCpu = false) {
        current_ = Message{std::move(text), true, {}, offersCpu};
    }
    void show(std::optional<Message> message) { current_ = std::move(message); }
    void dismiss() { current_.reset(); }
    const std::optional<Message>& current() const { return current_; }

private:
    std::optional<Message> current_;
};

}  // namespace gyro
