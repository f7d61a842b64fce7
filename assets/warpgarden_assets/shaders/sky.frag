#include panoramas.glsl

in vec2 coord;
in vec4 afterglow;

out vec4 frag_colour;

void main() {
    frag_colour = vec4(sky_colour(coord, afterglow), 1.0);
}
