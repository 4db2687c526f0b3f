// Joins consecutive vertices by quads, six corners a segment. A hidden vertex breaks the line.
// With THIN it makes plain lines instead, and with ARROWS an arrowhead for each pair of vertices.
layout(binding = 3) uniform usamplerBuffer vertices;
layout(binding = 1) uniform sampler2D colourMap;

uniform int first;
uniform int stride;  // From one segment to the next, in vertices.
uniform mat4 toClip;
uniform ivec2 size;
uniform int colouring;  // Negative for the tint alone, and 3 for the vertices' own colours.
uniform vec3 tint;
uniform float opacity;
uniform float halfWidth;  // In pixels, as is the arrow's length.
uniform float arrowLength;

out vec4 paint;
noperspective out vec3 place;
noperspective out vec3 margins;  // The distances to the shape's edges, in pixels.

void main() {
#if defined(THIN)
    int segment = first + gl_VertexID / 2 * stride;
    bool atEnd = (gl_VertexID & 1) != 0;
    vec2 offset = vec2(0.0);
    margins = vec3(1.0);
#elif defined(ARROWS)
    int segment = first + gl_VertexID / 3 * stride;
    int corner = gl_VertexID % 3;
    bool atEnd = false;
    vec2 offset = arrowLength * (corner == 0 ? vec2(1.2, 0.0) : vec2(-1.0, corner == 1 ? 0.8 : -0.8));
    margins = arrowLength * vec3(equal(ivec3(corner), ivec3(0, 1, 2))) * vec3(2.2, 1.5, 1.5);
#else
    int segment = first + gl_VertexID / 6 * stride;
    int cornerBit = 1 << gl_VertexID % 6;
    bool atEnd = (cornerBit & 0x2C) != 0;
    float reach = halfWidth + 0.5;
    vec2 offset = vec2(0.0, (cornerBit & 0x32) != 0 ? reach : -reach);
    margins = vec3(reach - offset.y, reach + offset.y, 1.0);
#endif
    uvec4 from = texelFetch(vertices, segment);
    uvec4 to = texelFetch(vertices, segment + 1);
    vec4 a = toClip * vec4(positionOf(from), 1.0);
    vec4 b = toClip * vec4(positionOf(to), 1.0);
    vec4 clip = atEnd ? b : a;
    vec4 shades = shadesOf(atEnd ? to : from);

    vec2 along = (b.xy / b.w - a.xy / a.w) * vec2(size);
    along *= inversesqrt(dot(along, along) + 1e-12);
    place = clip.xyz / clip.w;
    place.xy += (along * offset.x + vec2(-along.y, along.x) * offset.y) * 2.0 / vec2(size);
    bool visible = min(shadesOf(from).a, shadesOf(to).a) > 0.0 && min(a.w, b.w) > 0.01;
    gl_Position = visible ? vec4(place.xy, 0.0, 1.0) : vec4(2.0, 2.0, 0.0, 1.0);

    vec3 hue = colouring < 0 ? tint : sqrt(colourAt(colourMap, shades[max(colouring, 0)]));
    if (colouring == 3) hue = shades.rgb;
    paint = vec4(inTheme(hue), 1.0) * min(opacity * shades.a * min(1.0 / clip.w, 1.3), 1.0);
}
