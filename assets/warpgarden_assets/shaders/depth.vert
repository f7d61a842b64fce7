layout(location = 0) in vec3 position;

void main() {
    place_vertex(position);
}
