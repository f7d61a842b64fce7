#include model_surface.glsl

in float relief;  // slopes and low parts are darker, or a model of one colour would be a blot

uniform vec4 overlay;
uniform float opacity;

out vec4 frag_colour;

void main() {
    vec3 colour = painted(surface(texel_place(texture_coord)).rgb) * relief;
    frag_colour = vec4(to_srgb(mix(colour, overlay.rgb, overlay.a)), opacity);
}
