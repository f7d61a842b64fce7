// Rain and snow. The drops keep their places in the world, and wrap round a cube that goes with the viewer.

layout(location = 0) in vec3 seed;  // from 0 to 1
layout(location = 1) in vec3 corner;  // and its rank, from 0 to 1: the higher, the later it sets in

uniform vec4 shower;  // the cube's middle, and its side
uniform vec4 drop;  // speed, half width, half length, and how far it drifts
uniform float amount;
uniform float time;
uniform mat4 to_cover_map;
uniform sampler2DShadow cover_map;

out vec2 at;
out float shown;

const float FALL = 7.0;  // metres, after which a drop starts again

void main() {
    vec3 column = (fract(seed - shower.xyz / shower.w) - 0.5) * shower.w;
    vec3 own_up = normalize(shower.xyz + column);
    float age = time * drop.x / FALL + 97.0 * corner.z, life = fract(age);
    vec3 aside = 0.6 * sin(floor(age) * (17.0 + 40.0 * seed)) + drop.w * sin(time + 200.0 * seed);
    vec3 point = shower.xyz + column + cross(aside, own_up) + own_up * FALL * (0.5 - life);

    vec4 mapped = to_cover_map * vec4(point - own_up * drop.z - eye, 1.0);
    float open = step(0.9, textureLod(cover_map, mapped.xyz / max(mapped.w, 0.01), 0.0));
    shown = open * clamp((amount - corner.z) * 10.0, 0.0, 1.0) * smoothstep(0.0, 0.1, 0.5 - abs(life - 0.5));
    shown *= smoothstep(0.0, 0.1, 0.5 - length(column) / shower.w) * smoothstep(1.0, 3.0, distance(point, eye));

    mat2x3 across = facing_the_eye(point - eye, own_up);
    at = corner.xy;
    put(point + step(0.01, shown) * (across[0] * at.x * drop.y + (drop.w > 0.0 ? across[1] : own_up) * at.y * drop.z));
}
