// The map's projection, which keeps true distances from the viewer.

uniform vec3 map_centre;
uniform mat3 map_axes;  // right, ahead and up there
uniform float curvature;
uniform vec4 map_to_screen;

// How high over the ground a point is that lies that far over its instance's base. The map has no other use for the clip
// plane, so its last float holds one more than the ground's altitude.
float height(float over_base) {
    vec3 point = instance_position + rotate(instance_rotation, vec3(0.0, over_base, 0.0));
    return curvature > 0.0 ? length(point) - 1.0 / curvature - (instance_clip.w - 1.0) : point.y;
}

// Metres right and ahead, and a clip distance: the point opposite the viewer would be smeared round the whole rim.
vec3 on_map(vec3 from_centre) {
    vec3 local = from_centre * map_axes;
    float away = max(length(local.xy), 1e-6), around = atan(away * curvature, 1.0 + local.z * curvature);
    return vec3(curvature > 0.0 ? local.xy / away * around / curvature : local.xy, 2.9 - around);
}
