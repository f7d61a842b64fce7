#version 330 core
// Put before every shader. Colours are linear until they are written.

vec3 to_screen(vec3 linear) {
    return pow(linear, vec3(1.0 / 2.2));
}
