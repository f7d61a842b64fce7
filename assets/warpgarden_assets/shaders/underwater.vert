// The tint over the whole picture of a camera that is under water.

layout(location = 0) in vec3 position;

uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 deep_water;
uniform vec3 shallow_water;

out vec3 tint;

void main() {
    tint = to_srgb((sky_light + 0.6 * sun_light) * mix(deep_water, shallow_water, 0.25 + 0.25 * position.y));
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = vec4(position.xy, -1.0, 1.0);
}
