// Rain and snow. The drops keep their places in the world, and wrap round a cube that goes with the viewer.

layout(location = 0) in vec3 seed;  // from 0 to 1
layout(location = 1) in vec3 corner;  // xy: the quad's corner; z: the `amount` at which this drop appears

uniform vec4 drop_box;  // the cube's middle, and its side
uniform vec4 drop;  // speed, half width, half length, and how far it drifts
uniform float amount;
uniform float time;
uniform float sea_radius;  // from the planet's centre to its water, or 0
uniform mat4 to_cover_map;
uniform sampler2DShadow cover_map;

out vec2 coord;
out float shown;

const float FALL_METRES = 7.0;  // after which a drop starts again

void main() {
    vec3 column = (fract(seed - drop_box.xyz / drop_box.w) - 0.5) * drop_box.w;
    vec3 local_up = normalize(drop_box.xyz + column);
    float age = time * drop.x / FALL_METRES + 97.0 * corner.z, life = fract(age);
    vec3 aside = 0.6 * sin(floor(age) * (17.0 + 40.0 * seed)) + drop.w * sin(time + 200.0 * seed);
    vec3 point = drop_box.xyz + column + cross(aside, local_up) + local_up * FALL_METRES * (0.5 - life);

    vec4 mapped = to_cover_map * vec4(point - local_up * drop.z - eye, 1.0);
    float open = step(0.9, textureLod(cover_map, mapped.xyz / max(mapped.w, 0.01), 0.0)) * step(sea_radius, length(point));
    shown = open * clamp((amount - corner.z) * 10.0, 0.0, 1.0) * smoothstep(0.0, 0.1, 0.5 - abs(life - 0.5));
    shown *= smoothstep(0.0, 0.1, 0.5 - length(column) / drop_box.w) * smoothstep(1.0, 3.0, distance(point, eye));

    mat2x3 across = billboard_axes(point - eye, local_up);
    coord = corner.xy;
    place_vertex(point + step(0.01, shown) * (across[0] * coord.x * drop.y + (drop.w > 0.0 ? across[1] : local_up) * coord.y * drop.z));
}
