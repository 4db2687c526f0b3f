// The loops that turn a sample of the secondaries into flashes of light, on either back end.

#pragma once

#include "sim/emission/record_batch.hpp"
#include "sim/live/light_colour.hpp"
#include "sim/live/vertex.hpp"

namespace gyro {

struct Spark {
    Vec3d x;
    Vec3f direction;
    float energy;  ///< eV.
    float weight;  ///< The records that it stands for.
    std::uint32_t step;
};

/// Takes `taken` records, evenly spread over a batch, into a ring.
struct SampleSparks {
    RecordBatch batch;
    std::size_t taken;
    float weight;
    std::uint32_t step;
    Spark* ring;
    std::size_t ringLength, next;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const std::size_t stride = batch.count / taken;
        const std::size_t jitter = ((next + i) * 0x9E37'79B9'7F4A'7C15 >> 32) % stride;
        const Secondary& record = batch[i * batch.count / taken + jitter];
        ring[(next + i) % ringLength] = {record.x, vecCast<float>(record.direction),
                                         static_cast<float>(record.energy), weight, step};
    }
};

/// A spark's vertex holds its red, green and blue, and its brightness, each as a square root.
struct EncodeSpark {
    const Spark* ring;
    Encoding encoding;
    std::uint32_t step;
    float afterglow;  ///< Steps.
    float usualWeight;
    double flight;  ///< Metres, over the afterglow.
    bool showsXrays;
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const Spark& spark = ring[i];
        const auto age = static_cast<float>(step - spark.step);
        // Sparks of one step are spread over its length, or they would fly in shells.
        const float spread = static_cast<float>(i * 0x9E37'79B9U % 1024) / 1024;
        const float left = 1 - (age + spread) / afterglow;
        const float fade = age == 0 ? 1 : 0.45F * left * left;
        const Vec3f colour = lightColour(spark.energy);
        const Vec3d x = spark.x + vecCast<double>(spark.direction) * (flight * (1 - left));
        vertices[i] = {vecCast<float>((x - encoding.origin) / encoding.unit), toByte(colour.x),
                       toByte(colour.y), toByte(colour.z),
                       toByte(left > 0 && (showsXrays || spark.energy < static_cast<float>(kBluestLightEv))
                                  ? sqrtf(fade * spark.weight / usualWeight / 2)
                                  : 0)};
    }
};

}  // namespace gyro
