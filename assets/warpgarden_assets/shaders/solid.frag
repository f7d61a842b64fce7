// Compiled for each mix of the switches below and in lit.glsl: a software renderer pays for branches that it skips.

in vec3 ambient_term;
in vec3 sun_term;
in vec3 albedo;
in vec3 offset;
in vec3 world_normal;
in vec3 shadow_coord;

uniform float opacity;

out vec4 frag_colour;

#if SHADOW_TAPS
uniform sampler2DShadow shadow_map;
uniform float shadow_strength;

float sunlit() {
    float lit = 0.0, spread = 1.0 / float(textureSize(shadow_map, 0).x);
    for (int x = 0; x < SHADOW_TAPS; x++) {
        for (int y = 0; y < SHADOW_TAPS; y++) {
            vec2 aside = (vec2(x, y) - 0.5 * float(SHADOW_TAPS - 1)) * spread;
            lit += texture(shadow_map, shadow_coord + vec3(aside, 0.0));
        }
    }
    vec3 from_middle = 2.0 * shadow_coord - 1.0;
    float strength = shadow_strength * clamp(4.0 - 4.0 * dot(from_middle, from_middle), 0.0, 1.0);
    return mix(1.0, lit / float(SHADOW_TAPS * SHADOW_TAPS), strength);
}
#endif

#if LAMPS && PER_PIXEL_LAMPS
#include lamps.glsl
#endif

#if ROOM
uniform vec3 room_middle;  // from the eye
uniform vec3 room_half;

// Less light gets into a room's edges and corners.
float openness() {
    vec3 gaps = max(room_half - abs(offset - room_middle), 0.0);
    vec3 shut = (1.0 - abs(world_normal)) * 0.4 / (1.0 + gaps * 0.9);
    return (1.0 - shut.x) * (1.0 - shut.y) * (1.0 - shut.z);
}
#endif

#if PATTERNED
uniform sampler2DArray patterns;

in vec4 pattern_coord;
#endif

#if TORCH
uniform sampler2D torch_map;  // the view cone's ray length at each angle, in the flat projection's units
uniform mat4 to_torch;  // from an offset from the eye
uniform vec3 torch_position;
uniform vec4 torch;  // the way that it points, the cosine of its half angle, and its reach

vec3 torchlight() {
    // Looked up off the surface, so that the face which ends a ray is lit, and the one behind it is not.
    vec3 weighted = (to_torch * vec4(offset + 0.25 * world_normal, 1.0)).xyz;
    vec2 coord = weighted.xy / max(weighted.z, 1e-3);
    float away = length(coord), clear = textureLod(torch_map, vec2(atan(coord.y, coord.x) / 6.2831853, 0.5), 0.0).r;
    float lit = smoothstep(-0.08, 0.02, clear - away) * smoothstep(0.0, 0.07, dot(coord, torch.xy) / away - torch.z);
    lit *= (1.0 - smoothstep(0.3, 1.0, away / torch.w)) * (0.6 + 0.4 * dot(world_normal, normalize(torch_position - offset)));
    return vec3(1.02, 0.9, 0.7) * lit + vec3(0.2, 0.19, 0.2) * (1.0 - smoothstep(0.6, 2.6, distance(torch_position, offset)));
}
#endif

#ifdef MODEL
#include model_shading.glsl
#endif

void main() {
    vec3 colour = sun_term;
#if SHADOW_TAPS
    colour *= sunlit();
#endif
    colour += ambient_term;
#if ROOM
    colour *= mix(vec3(0.3, 0.16, 0.1), vec3(1.0), openness());
#endif
#if LAMPS && PER_PIXEL_LAMPS
    colour += albedo * lamplight(offset, world_normal);
#endif
#if TORCH
    colour += albedo * torchlight();
#endif
#if PATTERNED
    // A little sharper than the driver would choose, since a floor is seen at a slant.
    colour *= mix(vec3(1.0), from_srgb(texture(patterns, pattern_coord.xyz, -0.7).rgb), pattern_coord.w);
#endif
#ifdef MODEL
    vec4 model = shaded(colour);
    frag_colour = vec4(to_srgb(model.rgb), opacity * model.a);
#else
    frag_colour = vec4(to_srgb(colour), opacity);
#endif
}
