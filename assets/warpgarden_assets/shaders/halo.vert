layout(location = 0) in vec3 position;
layout(location = 6) in vec3 colour;

uniform vec3 up;

out vec2 at;
out vec3 shade;

void main() {
    vec3 way = place - eye;
    float radius = own_clip.w;  // which also keeps all of it
    at = position.xy;
    shade = colour * smoothstep(1.0, 3.0, length(way));
    // Drawn nearer than it is, so that its own lamp does not cut it.
    put(facing_the_eye(way, up) * at * radius - normalize(way) * 0.45 * radius);
}
