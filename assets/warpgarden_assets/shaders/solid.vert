#include lit.glsl

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // how much it takes the tint; and 1 if it glows, or -1 if only in the dark
layout(location = 6) in vec3 tint;  // negative for none

uniform vec4 overlay;  // a colour to mix in, for ghosts and highlights
uniform float darkness;

#if PATTERNED
uniform vec3 pattern_metres;  // after which each layer repeats

out vec4 pattern_coord;  // in the texture; and 1 on a face that has a picture
#endif

const vec3 GLASS = vec3(0.42, 0.72, 0.86);

void main() {
    vec3 painted = material.x > 0.0 && tint.r >= 0.0 ? tint * material.x : colour;
#if PATTERNED
    int layer = max(int(material.x + 0.5) - 1, 0);
    vec2 on_face = abs(normal.y) > 0.5 ? position.xz : vec2(position.x * normal.z - position.z * normal.x, position.y);
    pattern_coord = vec4(on_face / pattern_metres[layer], layer, min(material.x, 1.0));
    painted = mix(colour, vec3(1.0), pattern_coord.w);
#endif
    float glowing = material.y < 0.0 ? darkness : material.y;
    painted = material.y < 0.0 ? mix(GLASS, painted, darkness) : painted;
    light(place_vertex(position), rotate(instance_rotation, normal), mix(painted, overlay.rgb, overlay.a), glowing, 0.95);
}
