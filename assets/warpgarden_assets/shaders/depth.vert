layout(location = 0) in vec3 position;

void main() {
    put(position);
}
