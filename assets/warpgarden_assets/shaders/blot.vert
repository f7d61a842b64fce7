layout(location = 0) in vec3 position;
layout(location = 6) in vec3 blot;  // half width, half depth and darkness

uniform float curvature;
uniform float blot_strength;

out vec2 offset;
out float darkness;

void main() {
    offset = position.xz;
    darkness = blot.z * blot_strength;
    vec2 level = offset * blot.xy;
    float height = 0.015 - 0.5 * curvature * dot(level, level);  // bent to lie on a planet
    put(vec3(level.x, height, level.y));
}
