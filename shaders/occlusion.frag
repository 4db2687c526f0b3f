// Ambient occlusion: darkens a surface where it lies deeper than the mean of two opposite neighbours. The mean
// cancels the slope of a flat surface, so no normals are needed.
uniform int isOrthographic;

in vec2 place;
out vec4 colour;

const int kPairs = 10;
const float kReach = 0.035;  // Of the view's height.

// In units of the target's distance, as Lens defines it.
float depthAt(vec2 where) {
    float stored = textureLod(depths, where, 0.0).r;
    return isOrthographic == 1 ? 100.0 * stored - 49.0 : 0.01 / max(1.0 - stored, 1e-6);
}

void main() {
    if (textureLod(depths, place, 0.0).r == 1.0) discard;
    float here = depthAt(place);
    vec2 size = vec2(textureSize(depths, 0));
    float noise = noiseAt(gl_FragCoord.xy);
    float occlusion = 0.0;
    for (int i = 0; i < kPairs; ++i) {
        float angle = 2.39996 * float(i) + noise;
        float radius = kReach * (float(i) + 1.0 + noise) / float(kPairs);
        vec2 offset = round(vec2(cos(angle), sin(angle)) * radius * size.y) / size;
        float span = 0.66 * radius * (isOrthographic == 1 ? 1.0 : here);
        vec2 rises = (here - vec2(depthAt(place + offset), depthAt(place - offset))) / span;
        // What is far in front casts no shade, and what is far behind tells nothing of the slope.
        rises = max(rises, -2.0) * clamp(2.0 - rises / 4.0, 0.0, 1.0);
        occlusion += clamp(0.5 * (rises.x + rises.y) - 0.1, 0.0, 1.0);
    }
    colour = vec4(vec3(1.0 - 0.6 * occlusion / float(kPairs)), 1.0);
}
