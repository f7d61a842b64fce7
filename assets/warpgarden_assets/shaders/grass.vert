#include lit.glsl

layout(location = 0) in vec3 root;
layout(location = 1) in vec3 growth;  // from the root to this vertex
layout(location = 2) in vec3 colour;

uniform vec4 grass_area;  // the point that it grows around, and how far
uniform float time;

void main() {
    vec3 local_up = normalize(root);
    float grown = (1.0 - smoothstep(0.7, 1.0, distance(root, grass_area.xyz) / grass_area.w)) * (1.0 - 0.35 * snow);
    float gust = sin(dot(root, vec3(0.5, 0.3, 0.4)) - 2.0 * time) + 0.5 * sin(dot(root, vec3(1.3, 1.9, 0.7)) + 3.0 * time);
    vec3 sway = cross(local_up, vec3(0.3, 0.5, 0.8)) * (0.16 * gust * dot(growth, local_up));
    light(place_vertex(root + (growth + sway) * grown), local_up, colour, 0.0, 0.45);
}
