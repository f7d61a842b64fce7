uniform int lamp_count;
uniform vec4 lamp_positions[LAMPS];  // xyz: the offset from the eye; w: one over the range squared
uniform vec3 lamp_colours[LAMPS];

vec3 lamplight(vec3 from_eye, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int lamp = 0; lamp < lamp_count; lamp++) {
        vec3 direction = lamp_positions[lamp].xyz - from_eye;
        float away = dot(direction, direction), near = max(1.0 - away * lamp_positions[lamp].w, 0.0);
        sum += lamp_colours[lamp] * (near * near * near * max(0.75 * dot(direction, normal) * inversesqrt(away) + 0.25, 0.0));
    }
    return sum / (1.0 + 0.55 * sum.r + 0.2 * sum.b);  // so that many together do not burn out
}
