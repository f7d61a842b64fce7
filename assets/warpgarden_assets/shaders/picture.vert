layout(location = 0) in vec3 position;

out vec2 coord;

void main() {
    coord = position.xy;
    gl_Position = vec4(coord, 0.0, 1.0);
}
