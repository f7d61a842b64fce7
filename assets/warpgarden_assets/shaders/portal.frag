// STYLE is 0 for flat, 1 for the swirl of an unpaired portal, 2 for the glow around the edge, 3 for the vortex over a
// view of the sky, and 4 for the light that rises from a portal in the ground.

in vec2 coord;  // metres from the centre
in float rise;  // metres out of the opening
in vec3 colour;

uniform vec3 shape;  // half width, half height and corner radius
uniform float time;
uniform float beam_height;

out vec4 frag_colour;

float outside() {
    vec2 corner = abs(coord) - shape.xy + shape.z;
    return length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - shape.z;
}

void main() {
    if (STYLE == 0) {
        frag_colour = vec4(to_srgb(colour), 1.0);
        return;
    }
    vec2 even = coord / shape.xy;
    float angle = atan(even.y, even.x);
    if (STYLE == 1) {
        float radius = length(even);
        float arms = 0.5 + 0.5 * sin(3.0 * angle + 9.0 * radius + 3.0 * time);
        float fine = 0.5 + 0.5 * sin(7.0 * angle + 17.0 * radius + 4.0 * time);
        vec3 swirl = colour * (0.25 + 0.6 * arms + 0.2 * fine * arms);
        frag_colour = vec4(to_srgb(mix(swirl, vec3(1.0), 0.8 * exp(-14.0 * radius * radius) + 0.12 * arms * arms)), 1.0);
        return;
    }
    if (STYLE == 3) {
        float radius = length(even);
        float arms = smoothstep(0.1, 0.9, sin(3.0 * angle + 9.0 * radius + 3.0 * time));
        vec3 swirl = mix(colour * 0.12, mix(colour, vec3(1.0), 0.25), arms);
        frag_colour = vec4(to_srgb(swirl), 0.85 * smoothstep(0.05, 0.8, radius));
        return;
    }
    if (STYLE == 4) {
        float reach = 0.7 + 0.18 * sin(11.0 * angle + 3.0 * time) + 0.12 * sin(23.0 * angle - 5.0 * time);
        float left = max(1.0 - rise / (beam_height * reach), 0.0);
        frag_colour = vec4(to_srgb(mix(colour, vec3(1.0), 0.3 * left * left)), 0.75 * left * left);
        return;
    }
    float edge = outside();
    float shimmer = 1.0 + 0.16 * sin(9.0 * angle + 4.0 * time) + 0.12 * sin(14.0 * angle - 6.0 * time);
    float band = 1.0 - smoothstep(0.04, 0.06, abs(edge) / shimmer);
    float halo = 1.0 - smoothstep(0.0, edge < 0.0 ? 0.16 : 0.22, abs(edge));
    vec3 lit = mix(colour, vec3(1.0), 0.55 * (1.0 - smoothstep(0.0, 0.03, abs(edge) / shimmer)));
    frag_colour = vec4(to_srgb(lit), max(band, 0.7 * halo * halo * shimmer));
}
