// Adds each spark's light to the pixels around it: its weight, and that weight in red, green and blue.

layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Vertices { uvec4 vertices[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };

uniform int first;
uniform int count;
uniform mat4 toClip;
uniform ivec2 size;
uniform float radius;      // Pixels.
uniform float peakWeight;  // At the centre of the brightest spark.

void main() {
    if (int(gl_GlobalInvocationID.x) >= count) return;
    uvec4 vertex = vertices[first + int(gl_GlobalInvocationID.x)];
    vec4 light = shadesOf(vertex) * shadesOf(vertex);
    vec4 clip = toClip * vec4(positionOf(vertex), 1.0);
    if (!(light.a > 0.0 && all(lessThan(abs(clip.xy), vec2(clip.w)))) || isHidden(clip)) return;

    vec2 centre = (clip.xy / clip.w * 0.5 + 0.5) * vec2(size) - 0.5;
    ivec2 low = max(ivec2(ceil(centre - radius)), 0);
    ivec2 high = min(ivec2(floor(centre + radius)), size - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            vec2 offset = (vec2(x, y) - centre) / radius;
            float falloff = max(1.0 - dot(offset, offset), 0.0);
            uvec4 share = uvec4(peakWeight * light.a * falloff * falloff * vec4(1.0, light.rgb) + 0.5);
            if (share.x == 0u) continue;
            int pixel = 4 * (y * size.x + x);
            for (int channel = 0; channel < 4; ++channel) atomicAdd(sums[pixel + channel], share[channel]);
        }
    }
}
