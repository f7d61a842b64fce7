in vec2 coord;
in vec3 shade;
out vec4 frag_colour;

void main() {
    float near = max(1.0 - length(coord), 0.0);
    frag_colour = vec4(shade * near * near, 0.0);
}
