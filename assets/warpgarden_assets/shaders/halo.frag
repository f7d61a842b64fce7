in vec2 at;
in vec3 shade;
out vec4 pixel;

void main() {
    float near = max(1.0 - length(at), 0.0);
    pixel = vec4(shade * near * near, 0.0);
}
