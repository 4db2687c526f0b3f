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
