// A small sign that faces the eye: over a crop, or flying from one.

layout(location = 0) in vec3 position;
layout(location = 6) in vec3 badge;  // its shape, half its height, and 1 if it bobs

uniform vec3 up;
uniform float time;

out vec2 coord;
flat out float shape;

void main() {
    vec3 direction = instance_position - eye;
    float metres = length(direction);
    // Farther off it grows, so that it can still be made out, and then it dwindles away.
    float size = badge.y * (1.0 + 0.05 * metres) * (1.0 - smoothstep(18.0, 24.0, metres));
    float bob = badge.z * 0.05 * sin(2.5 * time + dot(instance_position, vec3(1.3, 1.7, 2.1)));
    coord = position.xy;
    shape = badge.x;
    place_vertex(billboard_axes(direction, up) * coord * size + up * bob);
}
