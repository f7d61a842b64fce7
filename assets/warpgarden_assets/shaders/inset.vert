layout(location = 0) in vec3 position;

out vec2 at;

void main() {
    at = position.xy;
    gl_Position = vec4(at, 0.0, 1.0);
}
