in vec3 body;
out vec4 frag_colour;

void main() {
    frag_colour = vec4(body, 1.0);
}
