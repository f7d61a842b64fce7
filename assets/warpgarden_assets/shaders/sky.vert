layout(location = 0) in vec3 position;

uniform vec3 up;
uniform vec3 haze;
uniform vec3 zenith;
uniform float horizon;  // the sine of its angle over level, which is negative on a planet

out vec3 shade;

void main() {
    float height = max(dot(position, up) - horizon, 0.0);
    shade = to_screen(mix(zenith, haze, exp(-4.0 * height)));
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = (projection * vec4(100.0 * position, 1.0)).xyww;
}
