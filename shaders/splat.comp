// Adds each particle to the pixels around it. This is several times faster than drawing points.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Vertices { uvec4 vertices[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };

uniform int count;
uniform mat4 toClip;
uniform ivec2 size;
uniform int colouring;
uniform float radius;      // Pixels.
uniform float peakWeight;  // At a splat's centre.

void main() {
    if (int(gl_GlobalInvocationID.x) >= count) return;
    uvec4 vertex = vertices[gl_GlobalInvocationID.x];
    vec4 shades = shadesOf(vertex);
    vec4 clip = toClip * vec4(positionOf(vertex), 1.0);
    if (!(shades.a > 0.0 && all(lessThan(abs(clip.xy), vec2(clip.w)))) || isHidden(clip)) return;

    vec2 centre = (clip.xy / clip.w * 0.5 + 0.5) * vec2(size) - 0.5;
    float weight = peakWeight * clamp(0.5 / (clip.w * clip.w), 0.05, 1.0);
    float shade = shades[colouring];

    ivec2 low = max(ivec2(ceil(centre - radius)), 0);
    ivec2 high = min(ivec2(floor(centre + radius)), size - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            vec2 offset = (vec2(x, y) - centre) / radius;
            float falloff = max(1.0 - dot(offset, offset), 0.0);
            uint share = uint(weight * falloff * falloff + 0.5);
            if (share == 0u) continue;
#ifdef WITH_SOURCE_COLOURS
            uvec4 light = uvec4(float(share) * vec4(1.0, shades.rgb * shades.rgb) + 0.5);
            for (int channel = 0; channel < 4; ++channel) atomicAdd(sums[4 * (y * size.x + x) + channel], light[channel]);
#else
            int pixel = 2 * (y * size.x + x);
            atomicAdd(sums[pixel], share);
            atomicAdd(sums[pixel + 1], uint(float(share) * shade + 0.5));
#endif
        }
    }
}
