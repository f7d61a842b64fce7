// Poses the vertex of a model that is worn as a body.

layout(location = 10) in vec4 joints;
layout(location = 11) in vec4 weights;

uniform vec4 joint_rows[3 * 128];  // of each joint's matrix
uniform vec3 lap;  // the height and the depth at which it bends to sit, in metres, and by how many degrees

// It takes a row vector on its left.
mat3x4 skin() {
    mat3x4 blended = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int row = 3 * int(joints[i]);
        blended += weights[i] * mat3x4(joint_rows[row], joint_rows[row + 1], joint_rows[row + 2]);
    }
    return blended;
}

// A model has no clip for sitting, so all that is under its lap swings forward.
vec3 seated(vec3 local, inout vec3 facing) {
    vec3 pivot = vec3(0.0, lap.xy);
    float half_angle = 0.5 * radians(lap.z) * (1.0 - smoothstep(-0.1, 0.1, local.y - pivot.y));
    vec4 bend = vec4(sin(half_angle), 0.0, 0.0, cos(half_angle));
    facing = rotate(bend, facing);
    return pivot + rotate(bend, local - pivot);
}
