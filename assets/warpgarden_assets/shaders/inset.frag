in vec2 at;

uniform sampler2D inset;
uniform float radius;  // pixels

out vec4 pixel;

void main() {
    pixel = vec4(texture(inset, 0.5 + 0.5 * at).rgb, clamp((1.0 - length(at)) * radius - 0.5, 0.0, 1.0));
}
