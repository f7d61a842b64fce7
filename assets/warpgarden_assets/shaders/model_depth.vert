#include model.glsl

void main() {
    vec3 unused;
    place_vertex(model_vertex(unused));
}
