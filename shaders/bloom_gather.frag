// The particles' light at a fraction of the size: the first level of the bloom.
layout(binding = 0) uniform usamplerBuffer sums;
layout(binding = 1) uniform sampler2D colourMap;
layout(std140, binding = 2) uniform Exposure { float logTypical; float gain; };

uniform ivec2 size;
uniform int block;  // The side of the square of pixels behind this one.

out vec4 colour;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * block;
    vec2 total = vec2(0.0);
    // A splat is wider than a pixel, so every second one catches it.
    for (int y = 0; y < block; y += 2) {
        for (int x = 0; x < block; x += 2) {
            ivec2 pixel = min(corner + ivec2(x, y), size - 1);
            total += vec2(texelFetch(sums, pixel.y * size.x + pixel.x).xy);
        }
    }
    colour = vec4(min(lightOf(total * 4.0 / float(block * block), gain, colourMap), 200.0), 1.0);
}
