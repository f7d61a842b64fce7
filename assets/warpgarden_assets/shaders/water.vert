// The water's surface. With DEPTHS it is drawn infinitely far away instead, behind all that is in it.

#include afterglow.glsl
#if LAMPS
#include lamps.glsl
#endif

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 shallows;  // the water's depth, and the metres to the shore

uniform vec3 sun;
uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 deep_water;
uniform vec3 shallow_water;
uniform mat3 sky_frame;
uniform mat4 to_cover_map;
uniform sampler2DShadow cover_map;
uniform float wetness;

out vec3 point;
out vec3 offset;  // from the eye
out vec3 measures;  // as `shallows`, and then how hard it rains here
out vec3 body;  // the water's own colour, in sRGB
out vec3 foam;
out vec4 afterglow;

void main() {
    vec3 up = normalize(position);
    point = position;
    offset = place_vertex(position);
    gl_ClipDistance[1] = shallows.x;
    measures = vec3(shallows.xy, 0.0);
    vec3 light = sky_light + sun_light * max(dot(up, sun) * 0.85 + 0.15, 0.0);
#if LAMPS
    light += lamplight(offset, up);
#endif
    body = to_srgb(light * mix(shallow_water, deep_water, smoothstep(0.0, 1.6, shallows.x)));
    foam = to_srgb(light * 0.95);
    afterglow = afterglow_at(reflect(normalize(offset), up) * sky_frame);
#if RAIN
    vec4 mapped = to_cover_map * vec4(offset + 0.3 * up, 1.0);
    measures.z = smoothstep(0.35, 1.0, wetness) * textureLod(cover_map, mapped.xyz / max(mapped.w, 0.01), 0.0);
#endif
#if DEPTHS
    gl_Position.z = gl_Position.w;
#endif
}
