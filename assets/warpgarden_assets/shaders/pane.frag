// A window's glass. With WEATHER, rain or snow falls behind it, for a room that has no outside to draw those in.

in vec4 tinge;
in vec2 place;

uniform float darkness;

out vec4 frag_colour;

#if WEATHER
uniform float time;
uniform vec2 fall;  // how much rain, and how much snow

// One drop in each cell of a grid, whose columns fall each at their own speed.
float drops(vec2 point, vec2 cell, vec2 half_size, float speed, float amount) {
    float column = floor(point.x / cell.x), own = fract(sin(column * 12.99) * 437.58);
    vec2 cells = vec2(point.x, point.y + time * speed * (0.7 + 0.6 * own)) / cell;
    float chance = fract(sin(column * 3.7 + mod(floor(cells.y), 64.0) * 7.13) * 437.58);
    vec2 away = (fract(cells) - vec2(0.25 + 0.5 * fract(9.0 * chance), 0.5)) * cell / half_size;
    return (1.0 - smoothstep(0.4, 1.0, dot(away, away))) * step(chance + 0.01, 0.75 * amount);
}
#endif

void main() {
    float slant = fract(0.55 * (place.x + place.y));
    float glint = step(abs(slant - 0.2), 0.05) + step(abs(slant - 0.3), 0.015);
    frag_colour = tinge + 0.11 * glint * (1.0 - 0.6 * darkness);
#if WEATHER
    float rain = drops(place + vec2(0.12 * place.y, 0.0), vec2(0.07, 0.55), vec2(0.009, 0.14), 3.0, fall.x);
    float snow = drops(place + vec2(0.04 * sin(time + 5.0 * place.y), 0.0), vec2(0.15), vec2(0.024), 0.35, fall.y);
    frag_colour = mix(frag_colour, vec4(vec3(1.0 - 0.25 * darkness), 1.0), max(0.6 * rain, 0.95 * snow));
#endif
}
