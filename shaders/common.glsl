// Put in front of every other shader.

// A vertex is a position, then a byte each for energy, pitch angle, field strength and opacity.
vec3 positionOf(uvec4 vertex) { return uintBitsToFloat(vertex.xyz); }
vec4 shadesOf(uvec4 vertex) { return unpackUnorm4x8(vertex.w); }

vec3 colourAt(sampler2D colourMap, float shade) {
    return texelFetch(colourMap, ivec2(min(shade, 1.0) * 255.0 + 0.5, 0), 0).rgb;
}

// The light of one pixel, from its sums: the weight of its particles, and that weight times their shade.
// The colour is the legend's for their mean. The power keeps both a faint halo and a dense core in sight.
vec3 lightOf(vec2 sums, float gain, sampler2D colourMap) {
    float density = sums.x * gain;
    float root = sqrt(density);
    return colourAt(colourMap, sums.y / max(sums.x, 1.0)) * (root * sqrt(root));
}

// The same for points with colours of their own, whose sums are a weight, and that weight in red, green and blue.
vec3 colouredLightOf(vec4 sums, float gain) {
    float root = sqrt(sums.x * gain);
    return sums.yzw / max(sums.x, 1.0) * (root * sqrt(root));
}

vec3 particleLightOf(vec4 sums, float gain, sampler2D colourMap) {
#ifdef WITH_SOURCE_COLOURS
    return colouredLightOf(sums, gain);
#else
    return lightOf(sums.xy, gain, colourMap);
#endif
}

// What stands for a glowing colour on a light ground: its hue, darker and more saturated.
vec3 inkOf(vec3 screenColour) {
    return pow(screenColour / max(max(screenColour.r, screenColour.g), max(screenColour.b, 1e-6)), vec3(2.4)) * 0.66;
}

vec3 inTheme(vec3 screenColour) {
#ifdef LIGHT
    return inkOf(screenColour);
#else
    return screenColour;
#endif
}

// From -0.5 to 0.5, with no pattern that the eye can find.
float noiseAt(vec2 pixel) { return fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5; }

#ifdef WITH_DEPTH
layout(binding = 8) uniform sampler2D depths;

// Whether a solid is in front of a point of clip space. One that lies on a surface is still seen.
bool isHidden(vec4 clip) {
    vec3 place = clip.xyz / clip.w * 0.5 + 0.5;
    return place.z > textureLod(depths, place.xy, 0.0).r + 1.5e-5;
}
#else
bool isHidden(vec4 clip) { return false; }
#endif
