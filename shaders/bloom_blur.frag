// Resamples one level of the bloom into the next, down or up, and blurs it on the way.
layout(binding = 2) uniform sampler2D source;

uniform vec2 reach;

in vec2 place;
out vec4 colour;

void main() {
    vec2 across = vec2(reach.x, -reach.y);
    colour = 0.25 * (textureLod(source, place + reach, 0.0) + textureLod(source, place - reach, 0.0) +
                     textureLod(source, place + across, 0.0) + textureLod(source, place - across, 0.0));
}
