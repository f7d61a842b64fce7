layout(location = 0) in vec3 position;
layout(location = 6) in vec3 colour;

uniform vec3 up;

out vec2 coord;
out vec3 shade;

void main() {
    vec3 direction = instance_position - eye;
    float radius = instance_clip.w;  // packed into the clip plane, where a positive w clips nothing
    coord = position.xy;
    shade = colour * smoothstep(1.0, 3.0, length(direction));
    // Drawn nearer than it is, so that its own lamp does not cut it.
    place_vertex(billboard_axes(direction, up) * coord * radius - normalize(direction) * 0.45 * radius);
}
