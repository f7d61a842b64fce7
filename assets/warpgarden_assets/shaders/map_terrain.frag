in vec3 shade;
in float altitude;

uniform float water;  // its altitude
uniform vec3 water_colour;
uniform float contour_metres;

out vec4 frag_colour;

void main() {
    float pixel = max(fwidth(altitude), 1e-5), depth = (water - altitude) / pixel;
    // Between whole steps, so that none runs along level ground. Where they would crowd, they fade.
    float contour = abs(fract(altitude / contour_metres) - 0.5) * contour_metres / pixel;
    vec3 land = shade * (1.0 - 0.16 * clamp(1.3 - contour, 0.0, 1.0) * clamp(0.25 * contour_metres / pixel - 0.5, 0.0, 1.0));
    vec3 sea = mix(vec3(0.93, 0.98, 1.0), mix(shade, water_colour, 0.55), clamp(depth - 1.5, 0.0, 1.0));
    frag_colour = vec4(mix(land, sea, clamp(depth, 0.0, 1.0)), 1.0);
}
