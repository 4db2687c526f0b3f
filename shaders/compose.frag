// Adds the bloom to the particles' light, and maps the result to the screen's range.
layout(binding = 0) uniform usamplerBuffer sums;
layout(binding = 1) uniform sampler2D colourMap;
layout(binding = 2) uniform sampler2D bloom;
layout(binding = 7) uniform sampler2D flow;
layout(std140, binding = 0) uniform Exposure { float logTypical; float gain; };
layout(binding = 4) uniform usamplerBuffer sparkSums;
layout(std140, binding = 4) uniform SparkExposure { float sparkLogTypical; float sparkGain; };

uniform ivec2 size;
uniform ivec2 corner;  // Of the viewport.
uniform vec2 bloomCover;
uniform float glow;

in vec2 place;
out vec4 colour;

const vec3 kNight = vec3(0.0011, 0.0016, 0.0042);

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - corner;
    vec3 light = vec3(0.0);
#ifdef WITH_PARTICLES
    light += particleLightOf(vec4(texelFetch(sums, pixel.y * size.x + pixel.x)), gain, colourMap);
#endif
#ifdef WITH_SPARKS
    light += colouredLightOf(vec4(texelFetch(sparkSums, pixel.y * size.x + pixel.x)), sparkGain);
#endif
#ifdef WITH_BLOOM
    light += glow * textureLod(bloom, place * bloomCover, 0.0).rgb;
#endif
    vec2 fromCentre = place - 0.5;
    vec4 fluid = vec4(0.0);
#ifdef WITH_FLOW
    fluid = textureLod(flow, place, 0.0);
#endif
    light += kNight * (1.0 - 1.4 * dot(fromCentre, fromCentre)) * (1.0 - fluid.a);

    // Hue is kept up to a brightness near 1. Past that the light burns out to white, as on film.
    float peak = max(light.r, max(light.g, light.b));
    float burn = peak * peak / (peak * peak + 30.0);
    vec3 shown = mix(light, vec3(peak), burn) * inversesqrt(1.0 + peak * peak);

    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    // The flow keeps its legend's colours, and the light lies over it.
    colour = vec4(mix(fluid.rgb, vec3(1.0), sqrt(shown)) + dither / 255.0, 1.0);
}
