in vec3 paint;
in vec2 coord;

out vec4 frag_colour;

void main() {
#if GLOWS
    float near = max(1.0 - length(coord), 0.0);
    frag_colour = vec4(to_srgb(paint) * (0.6 * near * near + smoothstep(0.72, 0.85, near)), 0.0);
#else
    frag_colour = vec4(to_srgb(paint), 1.0);
#endif
}
