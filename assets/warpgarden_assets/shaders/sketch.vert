// What is drawn straight onto the 2D view, in metres from the viewer: the cone, tokens and the frame.

layout(location = 0) in vec3 position;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 material;  // how much it takes the tint, and how far it is see-through
layout(location = 6) in vec3 tint;

uniform vec4 onto_screen;
uniform float magnified;

out vec4 paint;

void main() {
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = vec4(mat2(onto_screen) * (place + rotate(rotation, position * magnified)).xy, 1.0, 1.0);
    paint = vec4(to_screen(material.x > 0.0 ? tint * material.x : colour), 1.0 - material.y);
}
