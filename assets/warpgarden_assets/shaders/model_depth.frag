#include model_surface.glsl

void main() {
    vec3 place = texel_place(texture_coord);
    if (paint.a > 0.0) surface(place);
}
