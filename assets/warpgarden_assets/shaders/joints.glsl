// Poses an avatar's vertex. Each avatar has a row of `poses`, which render/gl/avatar_batch.py fills.

layout(location = 0) in vec3 position;  // from its joint
layout(location = 3) in vec3 joint;  // the row, the joint's number, and 1 for an eye that blinks or 2 for a mouth that talks
layout(location = 6) in vec3 pivot;  // where the joint is on the trunk

uniform sampler2D poses;

const float EYES_OVER_NECK = 0.3;
const vec3 UPPER_LIP = vec3(0.0, 0.185, -0.355);  // from the neck. A mouth opens out of this point

vec4 pose(int column) {
    return texelFetch(poses, ivec2(column, int(joint.x)), 0);
}

// Does what place_vertex does for an instance, and turns a normal with it.
vec3 place_jointed_vertex(inout vec3 normal) {
    vec4 trunk = pose(0), lean = pose(1).yzwx, bend = pose(3 + int(joint.y)).yzwx;  // rotations come with w first
    vec3 local = position;
    if (joint.z > 1.5) {
        local = mix(UPPER_LIP, local, pose(9).xyx);
    } else {
        local.y = mix(local.y, EYES_OVER_NECK, joint.z * trunk.w);
    }
    vec3 turned = rotate(lean, pivot + rotate(bend, local));
    normal = rotate(lean, rotate(bend, normal));
    gl_ClipDistance[0] = dot(vec4(trunk.xyz + turned, 1.0), view_clip);
    gl_ClipDistance[1] = dot(vec4(trunk.xyz + turned, 1.0), pose(2));
    vec3 from_eye = (trunk.xyz - eye) + turned;
    gl_Position = projection * vec4(from_eye, 1.0);
    return from_eye;
}
