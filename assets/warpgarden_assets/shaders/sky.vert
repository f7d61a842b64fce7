#include afterglow.glsl

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;  // the direction in the panoramas that is shown there
layout(location = 2) in vec3 in_panorama;

uniform mat3 sky_frame;

out vec2 coord;
out vec4 afterglow;

void main() {
    coord = in_panorama.xy;
    afterglow = afterglow_at(normal);
    place_sky_vertex(sky_frame * position);
}
