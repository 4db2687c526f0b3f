// Adds the bloom to the particles' light, maps that to the screen's range, and lays it over the flow and the solids.
layout(binding = 0) uniform usamplerBuffer sums;
layout(binding = 1) uniform sampler2D colourMap;
layout(binding = 2) uniform sampler2D bloom;
layout(binding = 7) uniform sampler2D flow;
layout(binding = 9) uniform sampler2D solids;
layout(std140, binding = 0) uniform Exposure { float logTypical; float gain; };
layout(binding = 4) uniform usamplerBuffer sparkSums;
layout(std140, binding = 4) uniform SparkExposure { float sparkLogTypical; float sparkGain; };

uniform ivec2 size;
uniform ivec2 corner;  // Of the viewport.
uniform vec2 bloomCover;
uniform float glow;

in vec2 place;
out vec4 colour;

const vec3 kNight = vec3(0.033, 0.04, 0.065);
const vec3 kPaper = vec3(1.0);

vec3 over(vec4 layer, vec3 behind) { return layer.rgb + (1.0 - layer.a) * behind; }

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

    // Hue is kept up to a brightness near 1. Past that the light burns out to white, as on film, and ink gets darker.
    float peak = max(light.r, max(light.g, light.b));
    float burn = peak * peak / (peak * peak + 30.0);
    vec3 shown = sqrt(mix(light, vec3(peak), burn) * inversesqrt(1.0 + peak * peak));
    float cover = max(shown.r, max(shown.g, shown.b));
#ifdef LIGHT
    vec3 ground = kPaper;
    vec3 glowing = shown;
    shown = inkOf(sqrt(light)) * (1.0 - 0.7 * burn) * cover;
#else
    vec3 ground = kNight * (1.0 - 0.7 * dot(place - 0.5, place - 0.5));
#endif
#ifdef WITH_SOLIDS
    ground = over(texelFetch(solids, pixel, 0), ground);
#endif
#ifdef WITH_FLOW
    vec4 fluid = textureLod(flow, place, 0.0);
    ground = over(fluid, ground);
#ifdef LIGHT
    shown = mix(shown, glowing, fluid.a);  // The flow's colours are dark in either theme.
#endif
#endif
    colour = vec4(over(vec4(shown, cover), ground) + noiseAt(gl_FragCoord.xy) / 255.0, 1.0);
}
