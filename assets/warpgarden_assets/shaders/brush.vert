// A brush's mark, which no light falls on. MAP is 1 on the map.

#if MAP
#include map.glsl
#endif

layout(location = 0) in vec3 position;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // its first is the vertex's opacity

uniform float opacity;

out vec4 vertex_colour;

void main() {
#if MAP
    vec3 mapped = on_map(position - map_centre);
    gl_Position = vec4(mat2(map_to_screen) * mapped.xy, 0.0, 1.0);
    gl_ClipDistance[0] = gl_ClipDistance[1] = mapped.z;
#else
    // Drawn a little toward the eye, so that the ground's facets do not show through it.
    place_vertex(mix(position, eye, 0.015));
#endif
    vertex_colour = vec4(to_srgb(colour), material.x * opacity);
}
