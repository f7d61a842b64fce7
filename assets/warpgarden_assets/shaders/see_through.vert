layout(location = 0) in vec3 position;
layout(location = 2) in vec3 colour;

out vec3 shade;
out vec3 point;

void main() {
    shade = to_srgb(colour);
    point = eye + place_vertex(position);  // in the zone, so that the ripples run on from one item to the next
}
