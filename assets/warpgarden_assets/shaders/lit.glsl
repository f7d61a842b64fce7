// The part of lighting that is done for each vertex. solid.frag does the rest.

uniform vec3 up;  // the viewer's up
uniform vec3 sun;  // the direction to the sun or, by night, the moon
uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 ground_light;
uniform float max_haze;  // the most that haze covers
uniform float curvature;
uniform mat4 to_shadow_map;  // from an offset from the eye
uniform float shadow_texel;  // metres
uniform mat4 to_cover_map;
uniform sampler2DShadow cover_map;
uniform vec3 haze;
uniform float wetness;
uniform float snow;
uniform float sea_radius;  // from the planet's centre to its water, or 0
uniform float coarse_radius;  // that of a large bare planet, whose facets are too coarse to follow a roof; or 0

out vec3 ambient_term;  // its colour where no sun reaches
out vec3 sun_term;  // what the sun adds
out vec3 albedo;  // what any other light is multiplied by
out vec3 offset;
out vec3 world_normal;
out vec3 shadow_coord;
#ifdef MODEL
out vec2 covered;  // by snow, and by haze
#endif

#if LAMPS && !PER_PIXEL_LAMPS
#include lamps.glsl
#endif

// Sets the outputs above. `settles` is how much snow can cover the surface, from 0 to 1.
void light(vec3 from_eye, vec3 normal, vec3 colour, float glow, float settles) {
    vec3 point = eye + from_eye, local_up = curvature > 0.0 ? normalize(point) : up;
    float sunward = max(dot(normal, sun) * 0.85 + 0.15, 0.0);
    if (curvature > 0.0) {  // the planet's own shadow; tall things rise out of it
        float dip = sqrt(max(1.0 - 1.0 / (dot(point, point) * curvature * curvature), 0.0));
        sunward *= smoothstep(-0.3, 0.0, dot(local_up, sun) + dip);
    }
    colour *= mix(vec3(1.0), 0.6 + 0.4 * colour, wetness * (1.0 - glow));
    float snowed = 0.0;
#if SNOW
    vec4 mapped = to_cover_map * vec4(from_eye + 0.15 * (normal + local_up), 1.0);
    float open = textureLod(cover_map, mapped.xyz / max(mapped.w, 0.01), 0.0);
    bool from_ground = length(point) < 1.0001 * coarse_radius;
    settles *= smoothstep(-0.1, 0.1, length(point) - sea_radius);
    float drifts = 0.5 + 0.25 * (sin(dot(point, vec3(1.1, 0.5, 0.6))) + sin(dot(point, vec3(-0.4, 0.9, 1.3))));
    vec3 white = mix(vec3(0.72, 0.86, 1.12), vec3(1.12, 1.12, 1.14), drifts);
    snowed = snow * smoothstep(0.3, 0.6, dot(normal, local_up)) * settles * max(open, float(from_ground));
    colour = mix(colour, white, snowed);
#endif
    vec3 ambient = mix(ground_light, sky_light, 0.5 + 0.5 * dot(normal, up));
#if LAMPS && !PER_PIXEL_LAMPS
    ambient += lamplight(from_eye, normal);
#endif
    float hazed = max_haze * smoothstep(8.0, 120.0 - 60.0 * wetness, length(from_eye));
    albedo = colour * (1.0 - glow) * (1.0 - hazed);
    ambient_term = albedo * ambient + mix(colour * glow * 1.25, haze, hazed);
    sun_term = albedo * sun_light * sunward;
#ifdef MODEL
    covered = vec2(snowed, hazed);
#endif
    offset = from_eye;
    world_normal = normal;
    // Looked up a little off the surface, so that it does not shade itself.
    shadow_coord = (to_shadow_map * vec4(from_eye + normal * 1.5 * shadow_texel, 1.0)).xyz;
}
