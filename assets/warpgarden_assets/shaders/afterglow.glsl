uniform vec3 sun_in_sky;
uniform float twilight;

// The colour of dawn or dusk in a direction of the panoramas, and how much of it there is.
vec4 afterglow_at(vec3 direction) {
    float height = abs(direction.y), sunward = 0.5 + 0.5 * dot(direction, sun_in_sky);
    vec3 low = mix(vec3(1.0, 0.42, 0.42), vec3(1.5, 0.72, 0.2), sunward * sunward);
    vec3 middle = mix(vec3(0.62, 0.3, 0.56), vec3(1.3, 0.4, 0.36), sunward * sunward);
    vec3 colour = mix(mix(low, middle, smoothstep(0.02, 0.34, height)), vec3(0.4, 0.3, 0.72), smoothstep(0.2, 0.75, height));
    return vec4(colour, twilight * (1.0 - 0.35 * height));
}
