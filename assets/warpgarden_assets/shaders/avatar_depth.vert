#include joints.glsl

void main() {
    vec3 unused = vec3(0.0);
    place_jointed_vertex(unused);
}
