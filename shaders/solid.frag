// A surface under a lamp at the camera's upper left, and a sky. Glass gets more opaque where it is seen edge-on.
uniform vec3 forward, lamp;
uniform float ambient;
uniform float opacity;

in vec3 normal;
in vec3 paint;
out vec4 colour;

void main() {
    vec3 facing = normalize(dot(normal, forward) > 0.0 ? -normal : normal);
    float head = clamp(-dot(facing, forward), 0.0, 1.0);
    float lit = ambient * (1.0 + 0.5 * facing.z) + 0.6 * max(dot(facing, lamp), 0.0) + 0.1 * head;
    float shine = pow(max(dot(facing, normalize(lamp - forward)), 0.0), 50.0);
    float rim = pow(1.0 - head, 3.0);
    vec3 shown = sqrt(paint * (lit + 0.3 * rim) + mix(paint, vec3(1.0), 0.5) * (0.3 * shine));
    colour = vec4(shown + noiseAt(gl_FragCoord.xy) / 255.0, 1.0) * min(opacity * (1.0 + 2.5 * rim), 1.0);
}
