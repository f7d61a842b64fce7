layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;  // the direction in the panoramas that is shown there
layout(location = 2) in vec3 in_panorama;

uniform mat3 sky_frame;
uniform vec3 sun_in_sky;
uniform float twilight;

out vec2 coord;
out vec4 afterglow;

void main() {
    coord = in_panorama.xy;
    float height = abs(normal.y), sunward = 0.5 + 0.5 * dot(normal, sun_in_sky);
    vec3 low = mix(vec3(1.0, 0.42, 0.42), vec3(1.5, 0.72, 0.2), sunward * sunward);
    vec3 middle = mix(vec3(0.62, 0.3, 0.56), vec3(1.3, 0.4, 0.36), sunward * sunward);
    vec3 colour = mix(mix(low, middle, smoothstep(0.02, 0.34, height)), vec3(0.4, 0.3, 0.72), smoothstep(0.2, 0.75, height));
    afterglow = vec4(colour, twilight * (1.0 - 0.35 * height));
    place_sky_vertex(sky_frame * position);
}
