// Put before every vertex shader: the per-instance attributes, and the transform to the screen.

layout(location = 4) in vec3 instance_position;
layout(location = 5) in vec4 instance_rotation;
layout(location = 7) in vec4 instance_clip;  // keeps the half that is on this side of a portal

layout(std140) uniform Camera {
    mat4 projection;  // of an offset from the eye, which keeps its precision far from the origin
    vec3 eye;
    vec4 view_clip;  // cuts away what is behind the exit portal of this view
};

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Sets gl_Position and the clip distances, and returns its offset from the eye.
vec3 place_vertex(vec3 local) {
    vec3 turned = rotate(instance_rotation, local);
    gl_ClipDistance[0] = dot(vec4(instance_position + turned, 1.0), view_clip);
    gl_ClipDistance[1] = dot(vec4(instance_position + turned, 1.0), instance_clip);
    vec3 offset = (instance_position - eye) + turned;
    gl_Position = projection * vec4(offset, 1.0);
    return offset;
}

// Places a vertex infinitely far away in a direction, behind everything else.
void place_sky_vertex(vec3 direction) {
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = (projection * vec4(100.0 * direction, 1.0)).xyww;
}

// The right and up axes of a quad that faces the eye.
mat2x3 billboard_axes(vec3 direction, vec3 up) {
    vec3 right = normalize(cross(direction, up + 1e-4));
    return mat2x3(right, normalize(cross(right, direction)));
}
