// A zone from above, with true distances from the viewer. SHAPES is 0 for its ground, and 1 for what stands on it.

#include map.glsl

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 span;  // the heights of a shape's bottom and top, and its area
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;
layout(location = 6) in vec3 tint;

uniform vec2 bottom_range;  // only shapes that start between these heights are drawn
uniform float min_area;
uniform vec4 overlay;
uniform float opacity;

out vec4 vertex_colour;

void main() {
    vec3 mapped = on_map(instance_position - map_centre + rotate(instance_rotation, position));
    gl_Position = vec4(mat2(map_to_screen) * mapped.xy, SHAPES > 0 ? -(height(span.y) + instance_clip.w - 1.0) / 400.0 : 0.5, 1.0);
    gl_ClipDistance[0] = mapped.z;
    float bottom = height(span.x);
    gl_ClipDistance[1] = SHAPES > 0 ? min(min(bottom - bottom_range.x, bottom_range.y - bottom), span.z - min_area) : 1.0;
    vec3 painted = material.x > 0.0 && tint.r >= 0.0 ? tint * material.x : colour;
    vertex_colour = vec4(to_srgb(mix(painted, overlay.rgb, overlay.a)), opacity);
}
