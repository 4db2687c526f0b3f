// The light at a fraction of the size: the first level of the bloom.
layout(binding = 0) uniform usamplerBuffer sums;
layout(binding = 1) uniform sampler2D colourMap;
layout(std140, binding = 0) uniform Exposure { float logTypical; float gain; };
layout(binding = 4) uniform usamplerBuffer sparkSums;
layout(std140, binding = 4) uniform SparkExposure { float sparkLogTypical; float sparkGain; };

uniform ivec2 size;
uniform int block;  // The side of the square of pixels behind this one.

out vec4 colour;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * block;
    vec4 total = vec4(0.0);
    vec4 sparks = vec4(0.0);
    // A splat is wider than a pixel, so every second one catches it.
    for (int y = 0; y < block; y += 2) {
        for (int x = 0; x < block; x += 2) {
            ivec2 pixel = min(corner + ivec2(x, y), size - 1);
            total += vec4(texelFetch(sums, pixel.y * size.x + pixel.x));
#ifdef WITH_SPARKS
            sparks += vec4(texelFetch(sparkSums, pixel.y * size.x + pixel.x));
#endif
        }
    }
    float share = 4.0 / float(block * block);
    vec3 light = particleLightOf(total * share, gain, colourMap);
#ifdef WITH_SPARKS
    light += 2.0 * colouredLightOf(sparks * share, sparkGain);
#endif
    colour = vec4(min(light, 200.0), 1.0);
}
