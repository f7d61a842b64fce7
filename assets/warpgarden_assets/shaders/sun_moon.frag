in vec2 coord;

uniform vec4 sun_moon_colour;  // sRGB, and opacity
uniform float craters;  // 1 for the moon, 0 for the sun

out vec4 frag_colour;

float disc(vec2 middle, float radius) {
    return 1.0 - smoothstep(-0.025, 0.025, distance(coord, middle) - radius);
}

void main() {
    float pits = disc(vec2(-0.35, 0.3), 0.26) + disc(vec2(0.3, -0.35), 0.19) + disc(vec2(0.42, 0.36), 0.12);
    float shaded = craters * (0.1 * (pits + disc(vec2(-0.3, -0.48), 0.1)) + 0.12 * (1.0 - disc(vec2(-0.2, 0.15), 1.0)));
    float solid = disc(vec2(0.0), 1.0), halo = pow(max(1.0 - length(coord) / 4.5, 0.0), 3.0) * (1.3 - 0.8 * craters);
    vec3 face = mix(sun_moon_colour.rgb, vec3(1.0), 0.75 - 0.2 * craters) - shaded * vec3(1.2, 1.1, 0.6);
    // The sun only adds light, so that it is never darker than the sky around it.
    frag_colour = mix(vec4(sun_moon_colour.rgb, 0.6) * halo, vec4(face, 0.5 + 0.5 * craters), solid) * sun_moon_colour.a;
}
