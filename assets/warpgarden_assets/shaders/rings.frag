in vec2 coord;
in vec2 form;
in vec3 foam;

uniform float time;

out vec4 frag_colour;

void main() {
    float away = (length(coord) - form.y) / (1.0 - form.y);
    float ring = smoothstep(0.32, 0.46, abs(fract(2.4 * away - time * 6.0 / 6.2831853) - 0.5));
    float collar = 1.0 - smoothstep(0.02, 0.1, away);
    frag_colour = vec4(foam, 1.0) * form.x * max(ring * clamp(1.0 - away, 0.0, 1.0), 0.7 * collar) * smoothstep(-0.12, -0.02, away);
}
