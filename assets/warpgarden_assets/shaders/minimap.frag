in vec2 coord;

uniform sampler2D picture;
uniform float radius;  // pixels

out vec4 frag_colour;

void main() {
    frag_colour = vec4(texture(picture, 0.5 + 0.5 * coord).rgb, clamp((1.0 - length(coord)) * radius - 0.5, 0.0, 1.0));
}
