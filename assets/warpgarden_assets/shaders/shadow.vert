layout(location = 0) in vec3 position;
layout(location = 4) in vec3 place;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 blot;  // half width, half depth and darkness

uniform mat4 view_projection;
uniform float curvature;

out vec2 offset;
out float darkness;

void main() {
    offset = position.xz;
    darkness = blot.z;
    vec2 level = offset * blot.xy;
    float height = 0.015 - 0.5 * curvature * dot(level, level);  // bent to lie on a planet
    gl_Position = view_projection * vec4(place + rotate(rotation, vec3(level.x, height, level.y)), 1.0);
}
