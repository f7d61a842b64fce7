// The vertices of an imported mesh, as render/gl/textured_mesh.py lays them out. model_surface.glsl takes the outputs.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec2 uv;
layout(location = 6) in vec3 tint;  // negative for none
layout(location = 8) in vec4 emission;  // and the alpha under which there is a hole
layout(location = 9) in vec4 material;  // its layer and that of its emission; whether it is blended, and has mipmaps

#ifdef SKINNED
#include skin.glsl
#endif

uniform float model_scale;
uniform vec4 model_turn;
uniform float solid_alpha;  // from which a blended face is drawn as solid; or 0, while such faces are blended

out vec2 texture_coord;
out vec4 vertex_colour;
flat out vec4 face_material;
flat out vec4 paint;  // and the alpha under which there is a hole

// Sets the outputs above, and returns the vertex's place in its instance's frame, in which it also gives its normal.
vec3 model_vertex(out vec3 facing) {
    texture_coord = uv;
    vertex_colour = vec4(from_srgb(colour.rgb), colour.a);
    face_material = material;
    paint = vec4(tint, material.z > 0.0 ? max(solid_alpha, 0.004) : emission.a);
#ifdef SKINNED
    mat3x4 posed = skin();
    facing = rotate(model_turn, normalize(vec4(normal, 0.0) * posed + 1e-6));
    return seated(rotate(model_turn, vec4(position, 1.0) * posed) * model_scale, facing);
#else
    facing = rotate(model_turn, normal);
    return rotate(model_turn, position) * model_scale;
#endif
}
