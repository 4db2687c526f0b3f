#pragma once

#include <map>
#include <vector>

#include "app/model/document.hpp"
#include "sim/base/stopwatch.hpp"

namespace gyro {

/// Keeps a copy of each unsaved scene in the user's configuration folder, and offers those that earlier
/// windows have left there, by a crash or by closing: one at a time, the newest first.
class Recovery {
public:
    /// One that is not enabled touches no file.
    explicit Recovery(bool enabled);

    /// Call every frame. It writes at most once a second, unless `isLast`. An offer that has been passed over
    /// until the last call is dropped.
    void follow(const Document& document, bool isLast = false);

    /// The scene's name; empty if there is no offer.
    const std::string& offered() const { return offeredName_; }
    std::size_t offers() const { return offers_.size(); }

    /// If it throws, the offer stands.
    Document accept();
    void decline();

private:
    struct Copy {
        std::filesystem::path file;
        Scene scene;
    };

    bool keep(const Document& document, const std::string& origin);

    bool isEnabled_;
    std::map<std::string, Copy> copies_;         ///< By the scene's file or name.
    std::vector<std::filesystem::path> offers_;  ///< The present one is last.
    std::string offeredName_;
    bool isAccepted_ = false, hasFailed_ = false;
    Stopwatch sinceWritten_;
};

}  // namespace gyro
