// Joins consecutive vertices by thin quads, six corners a segment. A hidden vertex breaks the line.
layout(binding = 3) uniform usamplerBuffer vertices;
layout(binding = 1) uniform sampler2D colourMap;

uniform int first;
uniform mat4 toClip;
uniform ivec2 size;
uniform int colouring;  // Negative for the tint alone, and 3 for the vertices' own colours.
uniform vec3 tint;
uniform float halfWidth;

out vec3 light;
noperspective out float across;

void main() {
#ifdef THIN_LINES
    int segment = first + gl_VertexID / 2;
    bool atEnd = (gl_VertexID & 1) != 0;
    across = 0.0;
#else
    int segment = first + gl_VertexID / 6;
    int cornerBit = 1 << gl_VertexID % 6;
    bool atEnd = (cornerBit & 0x2C) != 0;
    across = (cornerBit & 0x32) != 0 ? 1.0 : -1.0;
#endif
    uvec4 from = texelFetch(vertices, segment);
    uvec4 to = texelFetch(vertices, segment + 1);
    vec4 a = toClip * vec4(positionOf(from), 1.0);
    vec4 b = toClip * vec4(positionOf(to), 1.0);
    vec4 clip = atEnd ? b : a;
    vec4 shades = shadesOf(atEnd ? to : from);

    vec2 along = (b.xy / b.w - a.xy / a.w) * vec2(size);
    vec2 normal = vec2(-along.y, along.x) * inversesqrt(dot(along, along) + 1e-12);
    bool visible = min(shadesOf(from).a, shadesOf(to).a) > 0.0 && min(a.w, b.w) > 0.01;
    gl_Position = visible ? vec4(clip.xy / clip.w + normal * across * 2.0 * halfWidth / vec2(size), 0.0, 1.0)
                          : vec4(2.0, 2.0, 0.0, 1.0);

    vec3 hue = colouring < 0 ? vec3(1.0) : sqrt(colourAt(colourMap, shades[max(colouring, 0)]));
    if (colouring == 3) hue = shades.rgb;
    light = tint * hue * shades.a * min(1.0 / clip.w, 1.3);
}
