// Shapes that are already in map coordinates, metres from the viewer: the view cone, markers and the minimap's rim.

layout(location = 0) in vec3 position;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // how much it takes the tint, and how far it is see-through
layout(location = 6) in vec3 tint;

uniform vec4 map_to_screen;
uniform float scale;

out vec4 vertex_colour;

void main() {
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = vec4(mat2(map_to_screen) * (instance_position + rotate(instance_rotation, position * scale)).xy, 1.0, 1.0);
    vertex_colour = vec4(to_srgb(material.x > 0.0 ? tint * material.x : colour), 1.0 - material.y);
}
