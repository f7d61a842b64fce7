layout(location = 0) in vec3 position;
layout(location = 6) in vec3 tint;

out vec2 coord;
out float rise;
out vec3 colour;

void main() {
    coord = position.xy;
    rise = position.z;
    colour = tint;
    place_vertex(position + vec3(0.0, 0.0, 0.001));
}
