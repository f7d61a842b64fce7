// LAYERS is how many of the four panoramas have any weight. BLENDED is 0 if only one has, and it is not twilight.

uniform sampler2DArray panoramas;
uniform vec2 layers[LAYERS];  // which, and its weight times its exposure
uniform float shown_exposure;  // that of the only layer, as a factor of sRGB

// In sRGB.
vec3 sky_colour(vec2 coord, vec4 afterglow) {
#if BLENDED
    vec3 colour = vec3(0.0);
    for (int layer = 0; layer < LAYERS; layer++) {
        colour += from_srgb(texture(panoramas, vec3(coord, layers[layer].x)).rgb) * layers[layer].y;
    }
    // Red tells clouds from blue air, so they catch more of the afterglow.
    vec3 warmed = afterglow.rgb * (0.4 + 0.9 * colour.r) + 0.3 * colour.r * colour.r;
    warmed /= max(warmed.r, 1.0);
    return to_srgb(mix(colour, warmed, afterglow.a));
#else
    // With nothing to mix, the colour need not be made linear and back.
    return texture(panoramas, vec3(coord, layers[0].x)).rgb * shown_exposure;
#endif
}
