in vec3 tint;
out vec4 frag_colour;

void main() {
    frag_colour = vec4(tint, 1.0) * 0.5;
}
