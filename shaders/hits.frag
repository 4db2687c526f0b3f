// A detector glows like a phosphor where it was hit.
layout(binding = 10) uniform sampler2D hits;

uniform int isSphere;

in vec3 own;
in vec4 clip;
out vec4 colour;

void main() {
    vec2 onImage = isSphere == 1 ? vec2(atan(own.y, own.x) / 3.14159265, own.z) : own.xy;
    float glow = textureLod(hits, onImage.yx * 0.5 + 0.5, 0.0).r;
    vec3 shown = inTheme(vec3(0.25 + 0.6 * glow * glow, 1.0, 0.45 + 0.4 * glow * glow));
    colour = isHidden(clip) ? vec4(0.0) : vec4(shown, 1.0) * (isSphere == 1 ? 0.4 : 1.0) * min(1.3 * glow, 1.0);
}
