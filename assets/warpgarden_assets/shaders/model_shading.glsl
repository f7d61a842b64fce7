// The part of solid.frag that colours an imported mesh.

#include model_surface.glsl

in vec3 emitted;
in vec2 emission_coord;
in vec3 from_bulb;
in vec2 covered;  // by snow, and by haze

uniform vec4 overlay;
uniform vec3 haze;
uniform float wetness;
uniform float glow;
uniform float solid_alpha;

// `white` is how a white surface would look here. The result is linear, with an alpha.
vec4 shaded(vec3 white) {
    vec3 emission_place = texel_place(emission_coord);  // before a hole ends the pixels that its slopes need
    vec4 found = surface(texel_place(texture_coord));
    vec3 colour = mix(painted(found.rgb), overlay.rgb, overlay.a), hazy = haze * covered.y;
    vec3 shed = emitted * texel(emission_place, face_material.y).rgb * (1.0 - overlay.a);
    float glowing = glow * (1.0 - smoothstep(0.4, 1.0, length(from_bulb)));
    shed += glowing * mix(colour, vec3(1.0, 0.8, 0.45), 0.3) * 1.25;
    colour = mix(colour * mix(vec3(1.0), 0.6 + 0.4 * colour, wetness), vec3(1.0), covered.x) * (1.0 - glowing);
    return vec4((white - hazy) * colour + shed * (1.0 - covered.y) + hazy, solid_alpha > 0.0 ? 1.0 : found.a);
}
