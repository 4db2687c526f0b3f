in vec3 light;
noperspective in float across;
out vec4 colour;

void main() {
    colour = vec4(light * (1.0 - across * across), 0.0);
}
