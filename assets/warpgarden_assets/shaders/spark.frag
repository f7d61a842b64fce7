in vec2 coord;
in vec3 shade;
out vec4 frag_colour;

// It also covers some of what is behind it, so that it keeps its colour against a bright sky.
void main() {
    float near = min(1.6 * max(1.0 - length(coord), 0.0), 1.0);
    frag_colour = vec4(shade, 0.85 * max(shade.r, max(shade.g, shade.b))) * near * near;
}
