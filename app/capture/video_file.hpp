#pragma once

#include <filesystem>

#include "app/capture/subprocess.hpp"
#include "render/image.hpp"

namespace gyro {

/// An MP4 file, made by the ffmpeg program. Where there is none, it is a folder of numbered PNG files
/// instead. Either has its name only after finish().
class VideoFile {
public:
    VideoFile(std::filesystem::path path, glm::ivec2 size, int framesPerSecond);
    VideoFile(const VideoFile&) = delete;
    VideoFile& operator=(const VideoFile&) = delete;
    ~VideoFile();

    void add(const Image& frame);
    std::int64_t frames() const { return frames_; }

    /// Returns a sentence on what was written.
    std::string finish();

private:
    std::filesystem::path path_, temporary_;
    glm::ivec2 size_;
    Subprocess ffmpeg_;
    bool hasFfmpeg_;
    std::int64_t frames_ = 0;
};

}  // namespace gyro
