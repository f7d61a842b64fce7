// A creature that goes round its home. Its instance is that home, and its turn there tells it from the others.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 stroke;  // how far a beat of the wings or the tail moves this vertex
layout(location = 2) in vec3 colour;
layout(location = 6) in vec3 tint;

uniform float time;  // the server's. Each rate here is a multiple of 0.01, so that nothing jumps as it wraps round
uniform vec3 shade;
uniform float abundance;
uniform vec4 area;  // the viewer, and how far from them creatures show
uniform vec4 course;  // its radius, its height, radians a second round it, and metres by which a creature strays
uniform float beat;  // radians a second

const float BIRD_LIFT = 3.0;  // metres; nothing else flies so high

out vec3 paint;
out vec2 coord;

vec3 way(float at, float seed) {
    float angle = at * course.z;
    vec3 strays = sin(at * vec3(0.83, 1.31, 0.67) + seed * vec3(40.0, 70.0, 110.0));
    vec3 point = vec3(course.x * cos(angle), course.y, course.x * sin(angle)) + course.w * strays;
#if LEAPS
    point.y += 0.6 * smoothstep(0.96, 1.0, sin(0.37 * at + 90.0 * seed));
#endif
    return point;
}

void main() {
    float seed = fract(dot(instance_rotation, vec4(3.1, 5.7, 7.3, 9.7)));
    // They come and go one by one with the hour and the weather, and dwindle in the distance.
    float size = clamp((1.1 * abundance - seed) * 10.0, 0.0, 1.0);
    size *= 1.0 - smoothstep(0.8, 1.0, distance(instance_position, area.xyz) / area.w);
    float phase = sin(beat * time + 50.0 * seed);
    vec3 point = way(time, seed);
    // Birds would hide the ground from a builder, so they are only seen from below, and never from close by.
    float over = dot(eye - instance_position, rotate(instance_rotation, vec3(0.0, 1.0, 0.0)));
    size *= 1.0 - step(BIRD_LIFT, course.y) * smoothstep(0.7 * course.y, course.y + 0.5, over);
    size *= smoothstep(0.6, 1.0, distance(instance_position + rotate(instance_rotation, point), eye) / max(course.y, 0.1));
    coord = position.xy;
#if GLOWS
    vec4 back = vec4(-instance_rotation.xyz, instance_rotation.w);
    vec3 direction = rotate(back, instance_position - eye) + point;
    paint = tint * (0.15 + 0.85 * smoothstep(-0.6, 0.5, phase));
    place_vertex(point + billboard_axes(direction, vec3(0.0, 1.0, 0.0)) * coord * 0.17 * size);
#else
    vec3 behind = normalize(point - way(time + 0.1, seed));
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), behind));
    paint = tint * colour * shade;
    place_vertex(point + mat3(right, cross(behind, right), behind) * (position + stroke * phase) * size);
#endif
}
