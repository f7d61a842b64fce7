in vec2 coord;
in float strength;

uniform sampler2D picture;
uniform vec3 ink;

out vec4 frag_colour;

const float SHARPER = -0.7;  // mipmap levels; the usual choice blurs small letters

void main() {
    frag_colour = vec4(to_srgb(ink), strength * min(1.2 * texture(picture, coord, SHARPER).r, 1.0));
}
