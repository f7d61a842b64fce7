// Put before every vertex shader: an instance's place, and the way from the world to the screen.

layout(location = 4) in vec3 instance_position;
layout(location = 5) in vec4 instance_rotation;
layout(location = 7) in vec4 instance_clip;  // keeps the half that is on this side of a portal

uniform mat4 projection;  // of an offset from the eye, which keeps its precision far from the origin
uniform vec3 eye;
uniform vec4 view_clip;  // keeps what is before the exit that this view is seen through

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Sets the vertex, and returns its offset from the eye.
vec3 place_vertex(vec3 local) {
    vec3 turned = rotate(instance_rotation, local);
    gl_ClipDistance[0] = dot(vec4(instance_position + turned, 1.0), view_clip);
    gl_ClipDistance[1] = dot(vec4(instance_position + turned, 1.0), instance_clip);
    vec3 offset = (instance_position - eye) + turned;
    gl_Position = projection * vec4(offset, 1.0);
    return offset;
}

// Sets a vertex of something that is too far off to have a place, behind all else.
void place_sky_vertex(vec3 direction) {
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = (projection * vec4(100.0 * direction, 1.0)).xyww;
}

// Two directions across a line of sight.
mat2x3 billboard_axes(vec3 direction, vec3 up) {
    vec3 right = normalize(cross(direction, up + 1e-4));
    return mat2x3(right, normalize(cross(right, direction)));
}
