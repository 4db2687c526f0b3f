layout(location = 0) in vec3 position;
layout(location = 1) in vec3 cornerNormal;
layout(location = 2) in vec3 cornerColour;

uniform mat4 toClip;
uniform mat4 toOwnAxes;

out vec3 normal;
out vec3 paint;
out vec3 own;  // From -1 to 1 along the solid's own axes.
out vec4 clip;

void main() {
    normal = cornerNormal;
    paint = cornerColour * cornerColour;
    own = (toOwnAxes * vec4(position, 0.0)).xyz;
    gl_Position = clip = toClip * vec4(position, 1.0);
}
