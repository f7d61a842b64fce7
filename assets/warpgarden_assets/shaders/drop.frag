in vec2 at;
in float shown;

uniform vec4 drop_colour;

out vec4 pixel;

void main() {
    pixel = vec4(to_screen(drop_colour.rgb), drop_colour.a * shown * clamp(2.0 - 2.0 * dot(at, at), 0.0, 1.0));
}
