// The writing on the front and the back of a box. It takes no light, so that it can be read at night.

layout(location = 0) in vec3 position;
layout(location = 6) in vec3 half_size;

uniform float reach;  // metres, at which it has faded out

out vec2 coord;
out float strength;

void main() {
    coord = 0.5 + 0.5 * vec2(position.x * position.z, -position.y);
    strength = 1.0 - smoothstep(0.8 * reach, reach, length(place_vertex(position * half_size)));
}
