#version 330 core
// Put before every shader. Colours are linear until they are written.

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 to_screen(vec3 linear) {
    return pow(linear, vec3(1.0 / 2.2));
}
