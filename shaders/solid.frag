// A surface under a lamp at the camera's upper left, and a sky. Glass gets more opaque where it is seen edge-on.
uniform vec3 forward, lamp;
uniform float ambient;
uniform float opacity;

in vec3 normal;
in vec3 paint;
in vec3 own;
out vec4 colour;

#ifdef WITH_PRESSURE
layout(binding = 11) uniform sampler3D pressures;
layout(binding = 6) uniform sampler2D colours;
#endif

void main() {
    vec3 hue = paint;
#ifdef WITH_PRESSURE
    float place = clamp(texture(pressures, own * 0.5 + 0.5).r, 0.0, 1.0);
    hue = pow(textureLod(colours, vec2((place * 255.0 + 0.5) / 256.0, 0.75), 0.0).rgb, vec3(2.0)) + 0.1;
#endif
    vec3 facing = normalize(dot(normal, forward) > 0.0 ? -normal : normal);
    float head = clamp(-dot(facing, forward), 0.0, 1.0);
    float lit = ambient * (1.0 + 0.5 * facing.z) + 0.6 * max(dot(facing, lamp), 0.0) + 0.1 * head;
    float shine = pow(max(dot(facing, normalize(lamp - forward)), 0.0), 50.0);
    float rim = pow(1.0 - head, 3.0);
    vec3 shown = sqrt(hue * (lit + 0.3 * rim) + mix(hue, vec3(1.0), 0.5) * (0.3 * shine));
    colour = vec4(shown + noiseAt(gl_FragCoord.xy) / 255.0, 1.0) * min(opacity * (1.0 + 2.5 * rim), 1.0);
}
