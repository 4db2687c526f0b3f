// A slice in its legend's colours, with a contour at every twentieth of the scale.
layout(binding = 10) uniform sampler2D places;
layout(binding = 6) uniform sampler2D colours;

uniform int hasSign;
uniform float contours;  // Their strength.

in vec3 own;
out vec4 colour;

void main() {
    float value = texture(places, own.xy * 0.5 + 0.5).r;
    vec3 shown = textureLod(colours, vec2((value * 255.0 + 0.5) / 256.0, hasSign == 1 ? 0.75 : 0.25), 0.0).rgb;
    float slope = 20.0 * fwidth(value);
    float pixelsAway = abs(fract(20.0 * value) - 0.5) / max(slope, 1e-6);
    shown = mix(shown, vec3(1.0), contours * clamp(1.0 - pixelsAway, 0.0, 1.0) * clamp(2.0 - 6.0 * slope, 0.0, 1.0));
    vec4 around = textureGather(places, own.xy * 0.5 + 0.5);
    colour = vec4(shown, 1.0) * (any(lessThan(around, vec4(0.0))) ? 0.0 : 0.85);
}
