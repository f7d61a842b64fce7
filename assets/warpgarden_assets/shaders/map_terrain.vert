// A shaped planet's ground on the map. Its slopes are lit from the top left of the screen.

#include map.glsl

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform vec4 overlay;

out vec3 shade;
out float altitude;

void main() {
    vec3 mapped = on_map(position - map_centre), up = normalize(position);
    gl_Position = vec4(mat2(map_to_screen) * mapped.xy, 0.5, 1.0);
    gl_ClipDistance[0] = mapped.z;
    gl_ClipDistance[1] = 1.0;
    vec2 tilt = mat2(map_to_screen) * ((normal - up * dot(normal, up)) * map_axes).xy / length(map_to_screen.yw);
    shade = to_srgb(mix(colour, overlay.rgb, overlay.a) * (1.0 + 0.4 * (tilt.y - tilt.x)));
    altitude = length(position) - 1.0 / curvature;
}
