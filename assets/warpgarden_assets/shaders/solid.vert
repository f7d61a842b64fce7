layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // how much it takes the tint, and how much it glows
layout(location = 6) in vec3 tint;  // negative for none

uniform vec3 up;
uniform vec3 sun;
uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 ground_light;
uniform vec3 haze;
uniform float hazy;  // the most that haze covers
uniform vec4 wash;  // a colour to mix in, for ghosts and highlights

out vec3 shade;

void main() {
    float away = length(put(position));
    vec3 facing = rotate(rotation, normal);
    vec3 light = mix(ground_light, sky_light, 0.5 + 0.5 * dot(facing, up));
    light += sun_light * max(dot(facing, sun) * 0.85 + 0.15, 0.0);
    vec3 surface = mix(material.x > 0.0 && tint.r >= 0.0 ? tint * material.x : colour, wash.rgb, wash.a);
    vec3 lit = surface * mix(light, vec3(1.1), material.y);
    shade = to_screen(mix(lit, haze, hazy * smoothstep(12.0, 140.0, away)));
}
