#pragma once

#include <filesystem>
#include <memory>

#include "app/capture/offscreen_renderer.hpp"
#include "app/capture/video_file.hpp"
#include "app/model/session.hpp"

namespace gyro {

/// The window's screenshots and videos of the scene. A video follows the clock, so it shows what the user
/// saw.
class Capture {
public:
    Capture(Session& session, bool allowInterop) : session_(session), allowsInterop_(allowInterop) {}
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { stopVideo(); }

    void orderScreenshot(const std::filesystem::path& file, glm::ivec2 size) { screenshot_ = {file, size}; }
    void startVideo(const std::filesystem::path& file, glm::ivec2 size);
    void stopVideo();

    /// The video's length so far; absent unless one is being recorded.
    std::optional<double> videoSeconds() const;

    /// Call once a frame, before anything else is drawn.
    void update(const Camera& camera);

private:
    static constexpr int kFramesPerSecond = 30;

    void film(const Camera& camera);

    Session& session_;
    bool allowsInterop_;
    std::optional<std::pair<std::filesystem::path, glm::ivec2>> screenshot_;
    std::unique_ptr<VideoFile> video_;
    std::unique_ptr<OffscreenRenderer> renderer_;
    double framesDue_ = 0;
    Stopwatch sinceFrame_;
};

}  // namespace gyro
