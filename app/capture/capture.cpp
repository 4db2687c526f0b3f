#include "app/capture/capture.hpp"

#include <fmt/format.h>

#include "app/widgets/theme.hpp"

namespace gyro {

void Capture::startVideo(const std::filesystem::path& file, glm::ivec2 size) {
    session_.messages().attempt([&] {
        renderer_ = std::make_unique<OffscreenRenderer>(session_.playback().backend(), allowsInterop_, size,
                                                        theme::current());
        video_ = std::make_unique<VideoFile>(file, size, kFramesPerSecond);
        framesDue_ = 1;
        sinceFrame_.lap();
    });
}

void Capture::stopVideo() {
    renderer_.reset();
    if (const std::unique_ptr<VideoFile> video = std::move(video_))
        session_.messages().attempt([&] { session_.messages().tell(video->finish()); });
}

std::optional<double> Capture::videoSeconds() const {
    return video_ ? std::optional(static_cast<double>(video_->frames()) / kFramesPerSecond) : std::nullopt;
}

void Capture::film(const Camera& camera) {
    // Where encoding cannot keep up, the video runs fast, so that the window stays usable.
    constexpr double kMaxRepeats = 3;
    framesDue_ = std::min(framesDue_ + sinceFrame_.lap() * kFramesPerSecond, kMaxRepeats);
    if (framesDue_ < 1) return;
    const Image frame =
        renderer_->take(session_.editor().scene(), session_.playback().snapshot().picture, camera,
                        video_->frames() == 0 ? INFINITY : framesDue_ / kFramesPerSecond);
    while (framesDue_ >= 1) {
        video_->add(frame);
        --framesDue_;
    }
}

void Capture::update(const Camera& camera) {
    if (session_.playback().snapshot().run == 0) return;
    if (video_ && !session_.messages().attempt([&] { film(camera); })) {
        const std::optional<Message> cause = session_.messages().current();
        stopVideo();
        session_.messages().show(cause);
    }
    if (const auto order = std::exchange(screenshot_, std::nullopt)) {
        session_.messages().attempt([&] {
            OffscreenRenderer renderer(session_.playback().backend(), allowsInterop_, order->second,
                                       theme::current());
            writeFile(order->first,
                      encodePng(renderer.take(session_.editor().scene(),
                                              session_.playback().snapshot().picture, camera, INFINITY)));
            session_.messages().tell(fmt::format("Wrote {}.", order->first.string()));
        });
    }
}

}  // namespace gyro
