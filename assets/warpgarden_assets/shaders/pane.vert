layout(location = 0) in vec3 position;
layout(location = 2) in vec3 colour;

uniform float darkness;

out vec4 tinge;  // premultiplied
out vec2 place;  // metres along and up its item

const vec3 GLASS = vec3(0.72, 0.88, 0.96);

void main() {
    // In the dark it takes some of its own colour, so that a house still looks lived in.
    float cover = mix(0.14, 0.2, darkness);
    tinge = vec4(mix(GLASS, to_srgb(colour), darkness), 1.0) * cover;
    place = vec2(position.x + position.z, position.y);
    place_vertex(position);
}
