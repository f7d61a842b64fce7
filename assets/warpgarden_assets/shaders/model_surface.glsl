// The colour of an imported mesh at one pixel.

in vec2 texture_coord;
in vec4 vertex_colour;
flat in vec4 face_material;
flat in vec4 paint;

uniform sampler2DArray model_layers;
uniform bool is_smooth;
uniform vec4 main_hue;  // that which paint replaces, and how far from it a hue may be
uniform float main_shade;  // the shade that takes the paint as it is

const float NO_LAYER = 254.5;

// Where to read the layers, and in which mipmap. Sharp texels are made here, so that all meshes share one sampler's state.
vec3 texel_place(vec2 coord) {
    vec2 size = vec2(textureSize(model_layers, 0).xy), at = coord * size;
    vec2 across = dFdx(at), along = dFdy(at);
    float level = max(0.5 * log2(max(max(dot(across, across), dot(along, along)), 1.0)) - 0.3, 0.0) * face_material.w;
    return vec3(is_smooth || level > 0.5 ? coord : (floor(at) + 0.5) / size, level);
}

vec4 texel(vec3 place, float layer) {
    if (layer > NO_LAYER) return vec4(1.0);
    vec4 found = textureLod(model_layers, vec3(place.xy, layer), place.z);
    return vec4(from_srgb(found.rgb), found.a);
}

// The linear colour and the alpha, unless there is a hole here.
vec4 surface(vec3 place) {
    vec4 found = vertex_colour * texel(place, face_material.x);
    // Mipmaps average leaves with the gaps between them, which would leave a far tree bare.
    if (found.a * (1.0 + 0.2 * place.z * (1.0 - face_material.z)) < paint.a) discard;
    return found;
}

// Paint replaces the main colour and keeps its shading, so the grain of a texture and the trimmings still show.
vec3 painted(vec3 colour) {
    if (paint.r < 0.0) return colour;
    vec3 shown = to_srgb(colour) + 0.05;
    float shade = shown.r + shown.g + shown.b, lightness = min(shade / main_shade, 1.2);
    float share = 1.0 - smoothstep(main_hue.w, 1.8 * main_hue.w, distance(shown / shade, main_hue.rgb));
    return mix(colour, paint.rgb * lightness * lightness, share);
}
