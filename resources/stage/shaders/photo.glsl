// A location's photo. It shows wherever the bare floor or the sky would, and takes the shadows that fall on the floor.

uniform sampler2D photo;
uniform float floor_model;  // As `model_of` gives it.

// They are soft, since nothing is known of the real light.
float shadow_on_photo(vec3 point) {
    const int TAPS = 10;
    const float GOLDEN_ANGLE = 2.39996, RADIUS = 0.075;  // metres
    float shadow = 0.0, turn = random(gl_FragCoord.xy) * 6.283;
    for (int tap = 0; tap < TAPS; tap++) {
        float radius = sqrt((float(tap) + 0.5) / float(TAPS)) * RADIUS, angle = float(tap) * GOLDEN_ANGLE + turn;
        vec3 near = point + vec3(cos(angle), 0.0, sin(angle)) * radius, up = vec3(0.0, 1.0, 0.0);
        float by_set = unshadowed(set_shadows, to_set_shadows, near, up, 0.004 + shadow_texels.x);
        shadow += 1.0 - min(by_set, unshadowed(cast_shadows, to_cast_shadows, near, up, 0.004 + shadow_texels.y));
    }
    return shadow / float(TAPS);
}

vec3 photo_look(Sample s, vec3 point) {
    vec3 result = texture(photo, vec2(place.x, 1.0 - place.y)).rgb;
    float shadow = s.is_sky ? 0.0 : 0.5 * shadow_strength * shadow_on_photo(point) + 0.45 * s.occlusion;
#ifdef GREY
    // It is kept paler than the figures, as a set is.
    float tone = mix(mix(0.12, 0.03, darkness), 1.05, pow(luminance(result), mix(0.85, 0.95, darkness)));
    tone = mix(min(tone, 1.0) * (1.0 - shadow), 0.97, s.halo * mix(0.5, 0.3, darkness));
    return mix(INK, PAPER, mix(tone, 0.04, s.outline));
#else
    result *= 1.0 - min(shadow, 0.75) * vec3(1.0, 0.97, 0.88);
    return mix(result, INK + result * 0.12, s.outline * 0.95);
#endif
}
