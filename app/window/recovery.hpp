#pragma once

#include "app/window/document.hpp"
#include "sim/core/stopwatch.hpp"

namespace gyro {

/// Keeps a copy of the unsaved scene in the user's configuration folder, and offers one that an earlier
/// window has left there, by a crash or by closing.
class Recovery {
public:
    /// One that is not enabled touches no file.
    explicit Recovery(bool enabled);

    /// Call every frame. It writes at most once a second, unless `isLast`. An offer that has been passed over
    /// until the last call is dropped.
    void follow(const Document& document, bool isLast = false);

    /// The scene's name; empty if there is no offer.
    const std::string& offered() const { return offeredName_; }

    /// If it throws, the offer stands.
    Document accept();
    void decline();

private:
    bool isEnabled_;
    std::filesystem::path own_, offer_;
    std::string offeredName_;
    bool isAccepted_ = false, hasFailed_ = false;
    std::optional<Document> written_;
    Stopwatch sinceWritten_;
};

}  // namespace gyro
