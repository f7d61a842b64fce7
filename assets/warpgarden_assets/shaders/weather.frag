in vec2 coord;
in float shown;

uniform vec4 drop_colour;

out vec4 frag_colour;

void main() {
    frag_colour = vec4(to_srgb(drop_colour.rgb), drop_colour.a * shown * clamp(2.0 - 2.0 * dot(coord, coord), 0.0, 1.0));
}
