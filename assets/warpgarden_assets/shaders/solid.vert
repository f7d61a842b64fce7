#include lit.glsl

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // how much it takes the tint; and 1 if it glows, or -1 if only in the dark
layout(location = 6) in vec3 tint;  // negative for none

uniform vec4 overlay;  // a colour to mix in, for ghosts and highlights
uniform float darkness;

const vec3 GLASS = vec3(0.42, 0.72, 0.86);

void main() {
    vec3 painted = material.x > 0.0 && tint.r >= 0.0 ? tint * material.x : colour;
    float glowing = material.y < 0.0 ? darkness : material.y;
    painted = material.y < 0.0 ? mix(GLASS, painted, darkness) : painted;
    light(place_vertex(position), rotate(instance_rotation, normal), mix(painted, overlay.rgb, overlay.a), glowing, 0.95);
}
