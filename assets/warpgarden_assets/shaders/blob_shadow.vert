layout(location = 0) in vec3 position;
layout(location = 6) in vec3 blob_shadow;  // half width, half depth and darkness

uniform float curvature;
uniform float blob_shadow_strength;
uniform float bias;  // metres by which it is drawn nearer than it is

out vec2 offset;
out float darkness;

void main() {
    offset = position.xz;
    darkness = blob_shadow.z * blob_shadow_strength;
    vec2 level = offset * blob_shadow.xy;
    float height = 0.015 - 0.5 * curvature * dot(level, level);  // bent to lie on a planet
    vec3 from_eye = place_vertex(vec3(level.x, height, level.y));
    gl_Position = projection * vec4(from_eye * max(1.0 - bias / length(from_eye), 0.5), 1.0);
}
