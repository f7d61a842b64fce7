#include lit.glsl
#include joints.glsl

layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform vec4 overlay;  // a colour to mix in, for the replay of a run

void main() {
    vec3 facing = normal;
    vec3 from_eye = place_jointed_vertex(facing);
    light(from_eye, facing, mix(colour, overlay.rgb, overlay.a), 0.0, 0.0);
}
