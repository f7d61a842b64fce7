in vec2 coord;
in vec3 offset;

uniform vec3 colour;
uniform float opacity;
uniform float flow;  // how far its pattern has run toward the target
uniform float pulse;  // how much a trail's dots brighten in turn
uniform float reach;  // metres, at which it has faded out

out vec4 frag_colour;

void main() {
#if ARC
    float behind_tip = 6.0 * fract(flow - coord.x / 6.0);
    float arrowhead = max(0.9 * abs(coord.y) - 0.4 * behind_tip, 0.6 * (behind_tip - 2.0));
    float outside = min(abs(coord.y) - 0.26, arrowhead);
#else
    float outside = length(vec2(3.2 * (fract(coord.x / 3.2) - 0.5), coord.y)) - 0.9;
#endif
    float blur = clamp(0.5 * (fwidth(coord.x) + fwidth(coord.y)) * 0.7, 0.02, 0.9);
    float wave = fract(coord.x / 24.0 - flow);
    // The dark edge keeps it plain against a pale wall.
    vec3 shade = to_srgb(colour) * (0.5 + 0.5 * smoothstep(-blur, blur, -outside - (ARC > 0 ? 0.1 : 0.18)));
    float cover = smoothstep(-blur, blur, -outside) * (1.0 - smoothstep(0.8 * reach, reach, length(offset)));
    frag_colour = vec4(shade + pulse * wave * wave * wave, opacity * cover);
}
