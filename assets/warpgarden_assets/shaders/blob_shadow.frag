in vec2 offset;
in float darkness;
out vec4 frag_colour;

void main() {
    frag_colour = vec4(0.05, 0.07, 0.14, darkness * (1.0 - smoothstep(0.25, 1.0, length(offset))));
}
