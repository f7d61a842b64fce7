layout(location = 0) in vec3 position;
layout(location = 1) in vec3 corner;  // xy: the quad's corner; z: its half size, in radians
layout(location = 2) in vec3 colour;

uniform mat3 star_frame;
uniform vec3 up;
uniform float horizon;  // the sine of its angle over level, which is negative on a planet
uniform float starlight;
uniform float time;

out vec2 coord;
out vec3 shade;

void main() {
    vec3 direction = star_frame * position;
    float twinkle = 0.8 + 0.2 * sin(time * 3.0 + 900.0 * position.x);
    coord = corner.xy;
    shade = colour * twinkle * starlight * smoothstep(0.1, 0.4, abs(dot(direction, up) - horizon));
    place_sky_vertex(direction + billboard_axes(direction, up) * corner.xy * corner.z);
}
