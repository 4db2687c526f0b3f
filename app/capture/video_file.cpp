#include "app/capture/video_file.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// The colour format that every player takes needs even sides.
glm::ivec2 evenSides(glm::ivec2 size) {
    return (size + 1) / 2 * 2;
}

std::vector<std::string> ffmpegCommand(const std::filesystem::path& file, glm::ivec2 size,
                                       int framesPerSecond) {
    const glm::ivec2 even = evenSides(size);
    // Its default encoder is H.264, which reads -crf, or in a build without that MPEG-4, which reads -q:v.
    const std::string words = fmt::format(
        "ffmpeg -loglevel error -y -f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {} -i pipe:0 "
        "-vf vflip,pad={}:{},scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p -crf 18 -q:v 2 "
        "-movflags +faststart -f mp4",
        size.x, size.y, framesPerSecond, even.x, even.y);
    std::vector<std::string> command;
    for (const std::string_view word : split(words, ' ')) command.emplace_back(word);
    command.push_back("file:" + file.string());
    return command;
}

std::filesystem::path writableBeside(const std::filesystem::path& path) {
    static_cast<void>(OutputFile(path));
    return partNameOf(path);
}

}  // namespace

VideoFile::VideoFile(std::filesystem::path path, glm::ivec2 size, int framesPerSecond)
    : path_(std::move(path)),
      temporary_(writableBeside(path_)),
      size_(size),
      ffmpeg_(ffmpegCommand(temporary_, size, framesPerSecond)),
      hasFfmpeg_(ffmpeg_.hasStarted()) {
    if (!hasFfmpeg_) std::filesystem::create_directory(temporary_);
}

VideoFile::~VideoFile() {
    if (ffmpeg_.hasStarted()) ffmpeg_.finish();  // Or it could make its file after this has removed it.
    std::error_code ignored;
    std::filesystem::remove_all(temporary_, ignored);
}

void VideoFile::add(const Image& frame) {
    if (!hasFfmpeg_) writeFile(temporary_ / fmt::format("{:06}.png", frames_), encodePng(frame));
    if (hasFfmpeg_ && !ffmpeg_.feed(bytesOf(frame.pixels)))
        throw Error("{}: ffmpeg has stopped: {}", path_.string(), ffmpeg_.finish().value_or(""));
    ++frames_;
}

std::string VideoFile::finish() {
    const std::string frames = formatCount(frames_, "frame");
    if (!hasFfmpeg_) {
        const std::string stem = std::filesystem::path(path_).replace_extension().string();
        std::filesystem::path folder = stem + "-frames";
        for (int copy = 2; std::filesystem::exists(folder); ++copy)
            folder = fmt::format("{}-frames-{}", stem, copy);
        std::filesystem::rename(temporary_, folder);
        return fmt::format("There is no ffmpeg on the PATH, so the video is {} in {}, as PNG files.", frames,
                           folder.string());
    }
    if (const std::optional<std::string> complaint = ffmpeg_.finish())
        throw Error("{}: ffmpeg has failed: {}", path_.string(), *complaint);
    std::filesystem::rename(temporary_, path_);
    const glm::ivec2 even = evenSides(size_);
    return fmt::format(
        "Wrote {} to {}{}.", frames, path_.string(),
        even == size_ ? "" : fmt::format(", padded to {}x{}, as players need even sides", even.x, even.y));
}

}  // namespace gyro
