layout(location = 0) in vec3 position;
layout(location = 6) in vec3 tint;

out vec2 at;
out vec3 colour;

void main() {
    at = position.xy;
    colour = tint;
    put(position + vec3(0.0, 0.0, 0.001));
}
