// An imported mesh from above. As map.vert does with shapes, it draws either what is overhead or all the rest.

#include map.glsl
#include model.glsl

uniform vec2 bottom_range;
uniform float roof;  // the height over its base from which it may be overhead

out float relief;

float in_range(float bottom) {
    return float(bottom >= bottom_range.x && bottom <= bottom_range.y);
}

void main() {
    vec3 facing, local = model_vertex(facing);
    vec3 mapped = on_map(instance_position - map_centre + rotate(instance_rotation, local));
    gl_Position = vec4(mat2(map_to_screen) * mapped.xy, -(height(local.y) + instance_clip.w - 1.0) / 400.0, 1.0);
    gl_ClipDistance[0] = mapped.z;
    float below = in_range(height(0.0)), above = in_range(height(roof));
    gl_ClipDistance[1] = below == above ? below - 0.5 : (above - below) * (local.y - roof);
    relief = (0.45 + 0.55 * abs(facing.y)) * (0.7 + 0.3 * min(2.0 * position.y, 1.0));
}
