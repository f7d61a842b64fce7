// One straight stretch of a wire, as a ribbon. It runs from `instance_position` to `instance_rotation.xyz`, whose w is
// the metres of wire before it. ARC is 0 for a trail on the ground and 1 for a builder's arc; MAP is 1 on the map.

#if MAP
#include map.glsl
#endif

layout(location = 0) in vec3 position;
layout(location = 6) in vec3 side;  // across a trail

out vec2 coord;  // along the wire and across it, in half widths
out vec3 offset;  // from the eye

const float HALF_WIDTH = (ARC > 0 ? 0.15 : 0.085) * (MAP > 0 ? 1.6 : 1.0);

void main() {
    vec3 start = instance_position, end = instance_rotation.xyz;
    float share = 0.5 + 0.5 * position.x;
    vec3 point = mix(start, end, share);
    coord = vec2((instance_rotation.w + share * distance(start, end)) / HALF_WIDTH, position.y);
#if MAP
    vec3 first = on_map(start - map_centre), second = on_map(end - map_centre), mapped = mix(first, second, share);
    vec2 way = (second.xy - first.xy) / max(distance(first.xy, second.xy), 0.01);
    gl_Position = vec4(mat2(map_to_screen) * (mapped.xy + vec2(-way.y, way.x) * HALF_WIDTH * position.y), 0.0, 1.0);
    gl_ClipDistance[0] = gl_ClipDistance[1] = mapped.z;
    offset = vec3(0.0);
#else
#if ARC
    point += normalize(cross(end - start, point - eye) + 1e-6) * HALF_WIDTH * clamp(distance(point, eye) / 8.0, 0.4, 3.0) * position.y;
#else
    point += side * HALF_WIDTH * position.y;
#endif
    gl_Position = projection * vec4(point - eye, 1.0);
    gl_ClipDistance[0] = gl_ClipDistance[1] = dot(vec4(point, 1.0), view_clip);
    offset = point - eye;
#endif
}
