in vec2 at;
in vec3 shade;
out vec4 pixel;

void main() {
    vec2 arms = sqrt(abs(at));
    pixel = vec4(shade * clamp(3.0 * (1.0 - arms.x - arms.y), 0.0, 1.0), 0.0);
}
