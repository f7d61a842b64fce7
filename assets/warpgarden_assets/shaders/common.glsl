// Put before every shader. Colours are linear until they are written.

// Gamma conversion: powers of 1 / 2.2 and of 2.2, to within two levels in 255. `pow` costs a software renderer much more.
vec3 to_srgb(vec3 linear) {
    vec3 root = sqrt(max(linear, 0.0));  // multisampling shades points outside a triangle, where colours overshoot
    return root * (1.215 + root * (0.15 * root - 0.365));
}

vec3 from_srgb(vec3 shown) {
    return shown * shown * (0.607 + shown * (0.654 - 0.266 * shown));
}
