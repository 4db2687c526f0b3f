in vec4 paint;
noperspective in vec3 place;
noperspective in vec3 margins;
out vec4 colour;

void main() {
    float cover = clamp(min(margins.x, min(margins.y, margins.z)), 0.0, 1.0);
    colour = isHidden(vec4(place, 1.0)) ? vec4(0.0) : paint * cover;
}
