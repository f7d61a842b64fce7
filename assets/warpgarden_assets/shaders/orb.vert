layout(location = 0) in vec3 position;

uniform vec3 orb;  // its direction
uniform vec3 up;

out vec2 at;  // in its own radii

const float RADIUS = 0.055, HALO = 4.5;

void main() {
    at = position.xy * HALO;
    put_in_sky(orb + facing_the_eye(orb, up) * at * RADIUS);
}
