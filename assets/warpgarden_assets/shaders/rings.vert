// The rings that spread over the water from whatever is in it.

layout(location = 0) in vec3 position;
layout(location = 6) in vec3 rings;  // how far they spread, how strong they are, and where they start as a share

uniform float sea_radius;
uniform vec3 sun_light;
uniform vec3 sky_light;

out vec2 coord;
out vec2 form;
out vec3 foam;

void main() {
    coord = position.xz;
    form = rings.yz;
    foam = to_srgb(sky_light + 0.7 * sun_light);
    vec2 level = coord * rings.x;
    place_vertex(vec3(level.x, -0.5 * dot(level, level) / sea_radius, level.y));
}
