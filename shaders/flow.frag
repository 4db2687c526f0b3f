// Follows each line of sight through the flow's volume, front to back: a glow, the vortices' and the obstacle's
// surfaces, and a slice. Lengths are in units of the box's longest side, from its low corner.

layout(binding = 5) uniform sampler3D volume;  // The quantity, Q, solidity, speed.
layout(binding = 6) uniform sampler2D colours;

uniform vec3 eye, forward, right, up;  // The last two reach to the view's edges.
uniform vec3 box;
uniform vec3 marchLow, marchHigh;  // Nothing but the slice lies outside.
uniform vec3 sliceNormal;          // Zero for no slice.
uniform float slicePlace;
uniform float stride;
uniform float voxel;
uniform float glow;
uniform float vortexLevel;  // Above 1 for no vortices.
uniform int hasSign;

in vec2 place;
out vec4 colour;

const vec3 kSteel = vec3(0.62, 0.65, 0.72);

vec4 at(vec3 point) { return textureLod(volume, point / box, 0.0); }

vec3 colourOf(float value, int signed_) {
    return textureLod(colours, vec2((value * 255.0 + 0.5) / 256.0, signed_ == 1 ? 0.75 : 0.25), 0.0).rgb;
}

float strengthOf(float value) { return hasSign == 1 ? abs(2.0 * value - 1.0) : value; }

vec2 spanIn(vec3 low, vec3 high, vec3 ray) {
    vec3 a = (low - eye) / ray;
    vec3 b = (high - eye) / ray;
    vec3 near = min(a, b);
    vec3 far = max(a, b);
    return vec2(max(max(near.x, near.y), max(near.z, 0.0)), min(far.x, min(far.y, far.z)));
}

void addBehind(vec3 light, float opacity) { colour += (1.0 - colour.a) * opacity * vec4(light, 1.0); }

#ifndef FLAT
// Positive inside the obstacle, and inside a vortex that does not hug it.
float depthOf(vec4 texel) { return max(texel.b - 0.5, texel.g - vortexLevel - 4.0 * texel.b); }

vec3 shaded(vec3 point, vec3 ray) {
    vec4 here = at(point);
    vec4 channel = here.b > 0.4 ? vec4(0.0, 0.0, 1.0, 0.0) : vec4(0.0, 1.0, 0.0, 0.0);
    vec2 e = vec2(voxel, -voxel) * 0.7;
    vec3 rise = e.xyy * dot(channel, at(point + e.xyy)) + e.yyx * dot(channel, at(point + e.yyx)) +
                e.yxy * dot(channel, at(point + e.yxy)) + e.xxx * dot(channel, at(point + e.xxx));
    vec3 normal = -normalize(rise + ray * 1e-7);
    vec3 lamp = normalize(normalize(up) * 0.8 - normalize(right) * 0.4 - forward * 0.7);
    float lit = 0.28 + 0.5 * max(dot(normal, lamp), 0.0) + 0.3 * abs(dot(normal, ray));
    float shine = pow(max(dot(normal, normalize(lamp - ray)), 0.0), 40.0);
    return (here.b > 0.4 ? kSteel : colourOf(0.3 + 0.7 * here.a, 0)) * lit + 0.25 * shine;
}

// Adds the glow between two distances. Returns the distance of a surface that ends it, or else -1.
float march(vec3 ray, float from, float to) {
    float t = from + stride * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    for (int i = 0; i < 2048 && t < to && colour.a < 0.98; ++i, t += stride) {
        vec4 texel = at(eye + ray * t);
        if (depthOf(texel) > 0.0) return t;
        float strength = strengthOf(texel.r);
        if (glow > 0.0) addBehind(colourOf(texel.r, hasSign), min(glow * stride * strength * strength * strength, 1.0));
    }
    return -1.0;
}
#endif

void main() {
    colour = vec4(0.0);
    vec3 ray = normalize(forward + right * (2.0 * place.x - 1.0) + up * (2.0 * place.y - 1.0)) + 1e-9;
    vec2 inside = spanIn(vec3(0.0), box, ray);
    if (inside.x >= inside.y) return;
    float slice = (slicePlace - dot(eye, sliceNormal)) / (dot(ray, sliceNormal) + 1e-12);
    bool sliced = sliceNormal != vec3(0.0) && slice >= inside.x && slice <= inside.y;

#ifdef FLAT
    if (!sliced) return;
    vec4 texel = at(eye + ray * slice);
    colour = vec4(mix(colourOf(texel.r, hasSign), kSteel * (1.25 - 0.6 * texel.b), smoothstep(0.45, 0.55, texel.b)), 1.0);
#else
    vec2 span = spanIn(marchLow, marchHigh, ray);
    float hit = march(ray, span.x, sliced ? min(slice, span.y) : span.y);
    if (sliced && hit < 0.0) {
        float value = at(eye + ray * slice).r;
        addBehind(colourOf(value, hasSign), 0.6 + 0.4 * strengthOf(value));
        hit = march(ray, max(slice, span.x), span.y);
    }
    if (hit < 0.0) return;
    float reach = stride * 0.5;
    for (int i = 0; i < 4; ++i, reach *= 0.5) hit += i == 0 || depthOf(at(eye + ray * hit)) > 0.0 ? -reach : reach;
    addBehind(shaded(eye + ray * max(hit, span.x), ray), 1.0);
#endif
}
