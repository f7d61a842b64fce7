in vec2 coord;
in vec3 shade;
out vec4 frag_colour;

void main() {
    vec2 arms = sqrt(abs(coord));
    frag_colour = vec4(shade * clamp(3.0 * (1.0 - arms.x - arms.y), 0.0, 1.0), 0.0);
}
