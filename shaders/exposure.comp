// Finds the density of a typical lit pixel, and eases the exposure towards it. One group does it all.
layout(local_size_x = 256) in;

uniform usamplerBuffer sums;
layout(std140, binding = 2) buffer Exposure { float logTypical; float gain; };

uniform ivec2 size;
uniform int stride;
uniform float peakWeight;
uniform float easing;      // 1 goes there at once.
uniform float brightness;

shared vec2 partial[256];

void main() {
    ivec2 grid = max(size / stride, 1);
    vec2 total = vec2(0.0);
    for (int i = int(gl_LocalInvocationIndex); i < grid.x * grid.y; i += 256) {
        ivec2 pixel = ivec2(i % grid.x, i / grid.x) * stride;
        float density = float(texelFetch(sums, pixel.y * size.x + pixel.x).x) / peakWeight;
        total += sqrt(density) * vec2(log2(max(density, 1e-6)), 1.0);
    }
    partial[gl_LocalInvocationIndex] = total;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;

    for (int i = 1; i < 256; ++i) total += partial[i];
    // A few lone particles are drawn bright, and no brighter however few there are.
    float sparse = -3.5;
    float typical = max((total.x + 20.0 * sparse) / (total.y + 20.0), sparse);
    logTypical = easing < 1.0 ? mix(logTypical, typical, easing) : typical;
    gain = brightness / (peakWeight * exp2(logTypical));
}
