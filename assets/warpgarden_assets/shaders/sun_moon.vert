layout(location = 0) in vec3 position;

uniform vec3 sun_moon_direction;
uniform vec3 up;

out vec2 coord;  // from the disc's centre, in its radii

const float RADIUS = 0.055, HALO = 4.5;

void main() {
    coord = position.xy * HALO;
    place_sky_vertex(sun_moon_direction + billboard_axes(sun_moon_direction, up) * coord * RADIUS);
}
