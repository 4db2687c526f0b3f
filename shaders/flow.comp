// Follows each line of sight through the flow's volume, front to back and up to any solid: a glow, the vortices'
// surfaces, and a slice. Lengths are in units of the box's longest side, from its low corner.

// It is a compute shader, as a GPU for data centres runs fragment shaders on few of its processors.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2, rgba8) uniform writeonly image2D colourImage;
layout(binding = 3, r32f) uniform writeonly image2D depthImage;
layout(binding = 5) uniform sampler3D volume;  // The quantity, Q, solidity, speed.
layout(binding = 6) uniform sampler2D colours;

uniform vec3 eye, forward, right, up;  // The last two reach to the view's edges.
uniform float parallelWidth;           // Scales those two for an orthographic view, and is otherwise zero.
uniform mat4 toClip;
uniform vec3 box;
uniform vec3 sliceNormal;  // Zero for no slice.
uniform float slicePlace;
uniform float stride;
uniform float voxel;
uniform float glow;
uniform float vortexLevel;  // Above 1 for no vortices.
uniform int hasSign;

vec4 colour = vec4(0.0);
float depth = 1.0;

const vec3 kSteel = vec3(0.45, 0.47, 0.53);

vec3 origin, ray;

vec4 at(vec3 point) { return textureLod(volume, point / box, 0.0); }

vec3 colourOf(float value, int signed_) {
    return textureLod(colours, vec2((value * 255.0 + 0.5) / 256.0, signed_ == 1 ? 0.75 : 0.25), 0.0).rgb;
}

float strengthOf(float value) { return hasSign == 1 ? abs(2.0 * value - 1.0) : value; }

vec2 spanInBox() {
    vec3 a = -origin / ray;
    vec3 b = (box - origin) / ray;
    vec3 near = min(a, b);
    vec3 far = max(a, b);
    return vec2(max(max(near.x, near.y), max(near.z, 0.0)), min(far.x, min(far.y, far.z)));
}

// Where the line of sight has a depth that the depth buffer holds.
float distanceAt(float stored) {
    vec2 start = (toClip * vec4(origin, 1.0)).zw;
    vec2 pace = (toClip * vec4(ray, 0.0)).zw;
    float z = 2.0 * stored - 1.0;
    return stored < 1.0 ? (z * start.y - start.x) / (pace.x - z * pace.y) : 1e30;
}

void addBehind(vec3 light, float opacity) { colour += (1.0 - colour.a) * opacity * vec4(light, 1.0); }

#ifndef FLAT
// Positive inside a vortex that does not hug the obstacle.
float depthOf(vec4 texel) { return texel.g - vortexLevel - 1.5 * texel.b; }

vec3 shaded(vec3 point) {
    // Differences over whole voxels are continuous from one voxel to the next, and hide the lattice's ripple.
    vec3 rise;
    for (int a = 0; a < 3; ++a) {
        vec3 arm = vec3(equal(ivec3(a), ivec3(0, 1, 2))) * voxel;
        rise[a] = at(point + arm).g - at(point - arm).g;
    }
    vec3 normal = -normalize(rise + ray * 1e-7);
    float open = 1.0;
    for (float reach = 3.0; reach < 13.0; reach *= 2.0)
        open -= 0.2 * smoothstep(-0.2, 0.05, at(point + normal * (reach * voxel)).g - vortexLevel);
    vec3 lamp = normalize(normalize(up) * 0.75 - normalize(right) * 0.45 - forward * 0.6);
    float lit = (0.32 + 0.5 * max(dot(normal, lamp), 0.0) + 0.3 * abs(dot(normal, ray))) * open;
    float shine = pow(max(dot(normal, normalize(lamp - ray)), 0.0), 30.0);
    return colourOf(0.3 + 0.7 * at(point).a, 0) * lit + 0.16 * shine;
}

// Adds the glow between two distances. Returns the distance of a surface that ends it, or else -1.
float march(float from, float to) {
    if (glow == 0.0 && vortexLevel > 1.0) return -1.0;
    float t = from + stride * (noiseAt(vec2(gl_GlobalInvocationID.xy) + 0.5) + 0.5);
    for (int i = 0; i < 4096 && t < to && colour.a < 0.98; ++i, t += stride) {
        vec4 texel = at(origin + ray * t);
        if (depthOf(texel) > 0.0) return t;
        float strength = strengthOf(texel.r);
        if (glow > 0.0) addBehind(colourOf(texel.r, hasSign), min(glow * stride * strength * strength * strength, 1.0));
    }
    return -1.0;
}
#endif

void follow(vec2 place) {
    vec3 aside = right * (2.0 * place.x - 1.0) + up * (2.0 * place.y - 1.0);
    origin = eye + aside * parallelWidth;
    ray = normalize(parallelWidth > 0.0 ? forward : forward + aside) + 1e-9;
    vec2 span = spanInBox();
    float solid = 1.0;
#ifdef WITH_DEPTH
    solid = textureLod(depths, place, 0.0).r;
#endif
    span.y = min(span.y, distanceAt(solid));
    depth = solid;
    if (span.x >= span.y) return;
    float slice = (slicePlace - dot(origin, sliceNormal)) / (dot(ray, sliceNormal) + 1e-12);
    bool sliced = sliceNormal != vec3(0.0) && slice >= span.x && slice <= span.y;

#ifdef FLAT
    if (!sliced) return;
    vec4 texel = at(origin + ray * slice);
    colour = vec4(mix(colourOf(texel.r, hasSign), kSteel, smoothstep(0.45, 0.55, texel.b)), 1.0);
#else
    float hit = march(span.x, sliced ? slice : span.y);
    if (sliced && hit < 0.0) {
        float value = at(origin + ray * slice).r;
        addBehind(colourOf(value, hasSign), 0.6 + 0.4 * strengthOf(value));
        hit = march(slice, span.y);
    }
    if (hit < 0.0) return;
    float reach = stride * 0.5;
    for (int i = 0; i < 6; ++i, reach *= 0.5) hit += i == 0 || depthOf(at(origin + ray * hit)) > 0.0 ? -reach : reach;
    vec3 point = origin + ray * max(hit, span.x);
    addBehind(shaded(point), 1.0);
    vec4 clip = toClip * vec4(point, 1.0);
    depth = clip.z / clip.w * 0.5 + 0.5;
#endif
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(colourImage);
    if (any(greaterThanEqual(pixel, size))) return;
    follow((vec2(pixel) + 0.5) / vec2(size));
    imageStore(colourImage, pixel, colour);
    imageStore(depthImage, pixel, vec4(depth));
}
