// An imported mesh is lit as if it were white. solid.frag then multiplies that by its colour at each pixel.

#include lit.glsl
#include model.glsl

layout(location = 12) in vec2 emission_shift;

uniform float emitting;  // 0 while its item is off
uniform vec4 bulb;  // the middle and the radius of what glows, in a lamp that has no emission

out vec3 emitted;
out vec2 emission_coord;
out vec3 from_bulb;

void main() {
    vec3 facing, local = model_vertex(facing);
    light(place_vertex(local), rotate(instance_rotation, facing), vec3(1.0), 0.0, 0.95);
    emitted = from_srgb(emission.rgb) * emitting;
    emission_coord = uv + emission_shift;
    from_bulb = (local - bulb.xyz) / bulb.w;
}
