in vec3 shade;
in vec3 point;

uniform float opacity;
uniform float time;

out vec4 frag_colour;

void main() {
    float sway = sin(dot(point, vec3(2.3, 0.7, -1.6)) + 1.5 * time);
    float ripple = 0.5 + 0.5 * sin(dot(point, vec3(1.3, 5.0, 3.1)) + 1.7 * sway - 3.0 * time);
    float crest = ripple * ripple * ripple, cover = min(opacity * (0.65 + 0.9 * crest), 1.0);
    frag_colour = vec4((shade + 0.25 * crest) * cover, cover);
}
