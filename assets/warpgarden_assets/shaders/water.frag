// Its colour is premultiplied. The bed has the colour of the water over it, so the surface itself can be clear.

#include panoramas.glsl

in vec3 point;
in vec3 offset;
in vec3 measures;
in vec3 body;
in vec3 foam;
in vec4 afterglow;

uniform float time;
uniform float sea_radius;
uniform mat3 sky_frame;
uniform float horizon;  // the sine of the angle to which the panoramas' horizon is lowered
uniform vec3 glint_direction;  // to the sun or the moon
uniform vec3 glint_colour;

out vec4 frag_colour;

const mat4x3 WAVES = mat4x3(0.31, 0.12, 0.17, -0.2, 0.33, 0.41, 0.52, -0.47, -0.36, 0.23, 0.71, -0.83);  // turns a metre
const vec4 WAVE_SPEEDS = vec4(1.1, 1.5, 1.9, 2.4) / 6.2831853;

// Nearly the sines of some turns, at a fraction of their cost to a software renderer.
vec4 waves(vec4 turns) {
    vec4 phase = fract(turns) - 0.5;
    return phase * (8.0 - 16.0 * abs(phase));
}

// Where a direction is in the panoramas, to within a few degrees.
vec2 in_panorama(vec3 shown) {
    float height = abs((shown.y - horizon) / (1.0 - horizon * shown.y));
    float turns = 0.25 + 0.25 * shown.z / (abs(shown.x) + abs(shown.z) + 1e-5);
    return vec2(0.5 + sign(shown.x) * turns, 0.5 - height * (0.31 + 0.15 * height * height));
}

#if RAIN
// A drop falls in each cube of a grid, again and again. Its ring is where a growing ball meets the surface.
float rain_ring(vec3 place, vec3 up) {
    vec3 cell = floor(place), chance = fract(cell * vec3(0.1031, 0.1137, 0.0973));
    chance = fract((chance + chance.yzx) * (dot(chance, chance.yzx + 19.19)) * 7.0);
    float age = fract(time * 7.0 / 6.2831853 + chance.x + chance.z);
    vec3 away = place - cell - 0.5 - 0.2 * (chance - 0.5);
    float across = dot(away, up), ring = sqrt(max(dot(away, away) - across * across, 0.0)) - 0.38 * age;
    return max(1.0 - 22.0 * abs(ring), 0.0) * (1.0 - age) * clamp(4.0 - 8.0 * abs(across), 0.0, 1.0);
}
#endif

void main() {
    float metres = length(offset), depth = measures.x, shore = measures.y;
    vec3 ray = offset / metres, up = point / sea_radius;
    vec4 swell = waves(point * WAVES + time * WAVE_SPEEDS);
    vec3 tilt = WAVES * (waves(point * WAVES * 1.7 - time * WAVE_SPEEDS.wzyx + 0.22 * swell.yzwx) * 0.5 + swell);
    vec3 normal = normalize(up + (tilt - up * dot(tilt, up)) * (0.05 + 0.03 * measures.z) / (1.0 + 0.07 * metres));
    vec3 mirrored = reflect(ray, normal);
    float facing = abs(dot(ray, normal)), grazing = (1.0 - facing) * (1.0 - facing);

    float murk = min(0.1 + 0.055 * depth / max(facing, 0.02), 1.0);
    vec4 colour = vec4(body, 1.0) * murk;
    float fresnel = (0.16 + 0.7 * grazing * grazing) * min(0.35 + 2.0 * depth, 1.0);
    colour = mix(colour, vec4(sky_colour(in_panorama(mirrored * sky_frame), afterglow), 1.0), fresnel);
    float glint = max(1.0 - 90.0 * (1.0 - dot(mirrored, glint_direction)), 0.0);
    colour.rgb += glint_colour * (glint * glint * 0.35 + clamp(9.0 * glint - 7.2, 0.0, 0.8));

    // A line of foam at the edge, and a fainter one that comes in to meet it.
    float edge = shore + 0.035 * (swell.x + swell.z), coming = fract(time / 6.2831853 * 1.3 + 0.06 * swell.y);
    float white = 0.85 * clamp((0.11 - edge) * 25.0, 0.0, 1.0);
    white = max(white, 0.6 * coming * clamp((0.05 - abs(edge - 0.75 + 0.7 * coming)) * 40.0, 0.0, 1.0));
#if RAIN
    white += 0.7 * measures.z * (rain_ring(point * 1.3, up) + rain_ring(point.yzx * 1.9 + 0.5, up.yzx));
#endif
    frag_colour = mix(colour, vec4(foam, 1.0), min(white, 1.0));
}
