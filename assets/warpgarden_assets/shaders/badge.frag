in vec2 coord;
flat in float shape;  // 0 for a drop, 1 for a star, 2 for a coin

out vec4 frag_colour;

// Each gives about how far a point is outside the shape.
float drop(vec2 at) {
    vec2 from_middle = vec2(abs(at.x), at.y + 0.3);
    const vec2 SIDE = vec2(0.866, 0.5);
    return (from_middle.y > 0.577 * from_middle.x ? dot(from_middle, SIDE) : length(from_middle)) - 0.62;
}

float star(vec2 at) {
    float angle = abs(mod(atan(at.x, at.y) + 0.6283, 1.2566) - 0.6283);
    return dot(length(at) * vec2(cos(angle), sin(angle)), vec2(0.5, 0.866)) - 0.49;
}

void main() {
    float outside = shape < 0.5 ? drop(coord) : shape < 1.5 ? star(coord) : length(coord) - 0.9;
    vec3 fill = shape < 0.5 ? vec3(0.25, 0.66, 1.0) : vec3(1.0, 0.84, 0.25);
    vec3 rim = shape < 0.5 ? vec3(0.95, 0.99, 1.0) : vec3(0.72, 0.42, 0.08);
    frag_colour = vec4(mix(fill, rim, smoothstep(-0.2, -0.12, outside)), 1.0 - smoothstep(-0.06, 0.0, outside));
}
