in vec2 coord;

uniform sampler2D picture;

out vec4 frag_colour;

void main() {
    frag_colour = vec4(texture(picture, 0.5 + 0.5 * coord).rgb, 1.0);
}
