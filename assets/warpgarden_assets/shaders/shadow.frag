in vec2 offset;
in float darkness;
out vec4 pixel;

void main() {
    pixel = vec4(0.06, 0.13, 0.2, darkness * (1.0 - smoothstep(0.5, 1.0, length(offset))));
}
