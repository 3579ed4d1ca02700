// Lights and inks the geometry buffers, in one of the two looks.

#include "frame.glsl"
#include "noise.glsl"
#include "buffers.glsl"
#include "ink.glsl"
#include "sky.glsl"

uniform sampler2D pool_buffer, glow_buffer;
uniform sampler2DShadow set_shadows, cast_shadows;
uniform mat4 to_set_shadows, to_cast_shadows;
uniform vec2 shadow_texels;  // The size of a texel of each map, in metres.
uniform float defocus;       // The blur of the far distance, as a share of the greatest that can be drawn.

in vec2 place;

out vec4 out_colour;  // With its blur.

// All that a look needs to know about one pixel. Shares run from 0 to 1.
struct Sample {
    vec3 paint, normal, lamplight, air_glow;
    float glow, material;
    bool is_figure, is_extra, is_skin, is_sky;
    float lit;         // By the key light, in one hard step.
    float facing_key;  // The cosine.
    float fill;        // On a figure's shaded side, from beside the lens.
    float occlusion, halo, rim, sheen;
    float haze;
    vec3 air;          // The colour that distance fades to.
    float recession;   // How far it is behind the subject.
    float foreground;  // How far it is in front of the subject.
    float outline, line;
    vec2 paper;
};

#ifdef GREY
#include "grey.glsl"
#else
#include "colour.glsl"
#endif

float unshadowed(sampler2DShadow map, mat4 to_map, vec3 point, vec3 normal, float clearance) {
    vec3 mapped = (to_map * vec4(point + (normal + key_direction) * clearance, 1.0)).xyz;
    float open = texture(map, min(mapped * 0.5 + 0.5, vec3(2.0, 2.0, 0.9999)));
    return max(open, smoothstep(0.9, 1.0, max(abs(mapped.x), abs(mapped.y))));
}

#ifdef PHOTO
#include "photo.glsl"
#endif

void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec4 paint = texelFetch(paint_buffer, ivec2(pixel), 0), surface = texelFetch(normal_buffer, ivec2(pixel), 0);
    vec2 ambient_size = vec2(textureSize(pool_buffer, 0));
    vec4 pools = texture(pool_buffer, round(place * ambient_size) / ambient_size);  // The mean of four texels.
    vec4 glows = texture(glow_buffer, place);
    vec2 here = depth_at(pixel);
    vec3 ray = ray_through(place), point = eye + ray * here.x;

    Sample s;
    s.paint = paint.rgb;
    s.glow = paint.a;
    s.normal = normalize(surface.xyz * 2.0 - 1.0);
    s.material = round(surface.w * 255.0);
    s.is_figure = is_figure(here);
    s.is_extra = is_extra(here);
    s.is_skin = s.material >= SKIN;
    s.is_sky = here.y == 0.0;
    s.lamplight = pools.rgb * 2.0;
    s.occlusion = pools.a;
    s.air_glow = glows.rgb;
    s.halo = glows.a;
    s.paper = on_paper(place);

    // A face takes no shadow from its own nose or hair, which would hide its expression.
    float clearance = s.is_skin ? 0.045 : s.is_figure ? 0.025 : 0.004;
    float by_set = unshadowed(set_shadows, to_set_shadows, point, s.normal, clearance + 1.5 * shadow_texels.x);
    float by_cast = unshadowed(cast_shadows, to_cast_shadows, point, s.normal, clearance + 1.5 * shadow_texels.y);
    // The set's shadows lie lightly on people, who would otherwise be lost in an alley or under a roof.
    by_set = mix(smoothstep(0.2, 0.8, by_set), 1.0, s.is_figure ? 0.6 : 0.0);
    float open = mix(1.0, min(by_set, smoothstep(0.2, 0.8, by_cast)), shadow_strength);
    s.facing_key = dot(s.normal, key_direction);
    float terminator = s.is_figure ? 0.26 : 0.08;  // A figure has more of a shaded side, which rounds it.
    s.lit = s.material == CUTOUT ? 0.85 : smoothstep(terminator, terminator + 0.07, s.facing_key) * open;
    s.fill = smoothstep(0.42, 0.52, dot(s.normal, normalize(0.55 * key_direction + 0.25 * axes[1] - axes[2])));
    s.sheen = float(s.material == HAIR) * fade(0.05, 0.08, abs(s.normal.y - 0.55)) * s.fill;

    float pressure = 0.75 + 0.5 * noise(s.paper * 38.0);
    float brush = pen * (0.72 + 0.95 * figure_detail(min(here.x, focus * 1.5))) * pressure;
    brush *= mix(0.5, 1.0, smoothstep(25.0, 90.0, pixels_per_metre(min(here.x, focus)) / pen));  // For tiny figures.
    vec2 contour = outline(pixel, here, brush);
    float depth = contour.y;
    s.outline = contour.x * exp(-max(depth - 1.5 * focus, 0.0) / min(haze_distance, 6.0 * focus));
    float nib = max(round(pen * (s.is_figure ? 1.1 : 0.85)), 1.0);
    s.line = inner_lines(pixel, here, s.normal, s.material, nib) * min(pen * 1.2, 1.0);

    vec2 from_key = normalize((key_direction * axes).xy * vec2(-1.0, 0.6) + 1e-4);
    float rim_width = brush + clamp(pixels_per_metre(here.x) * 0.006, pen, 4.0 * pen);
    s.rim = float(s.is_figure) * step(0.25, depth_at(pixel + from_key * rim_width).x - here.x) * (1.0 - s.lit);

    // However far off the subject is, only two metres of haze lie before them, so that fog never hides them.
    float beyond = max(here.x - 0.95 * focus, 0.0) + min(0.3 * here.x, 2.0);
    s.haze = s.is_sky ? 0.0 : 1.0 - exp(-beyond / haze_distance);
    s.air = mix(haze_colour, sky_gradient(normalize(ray)), outdoors);
    s.recession = s.is_sky ? 0.0 : 1.0 - exp(-max(here.x - 1.15 * focus - 0.2, 0.0) / (3.0 + 2.5 * focus));
    s.foreground = fade(0.5, 0.78, here.x / focus) * float(s.is_figure);

    // People are kept sharper than a lens would have them, so that a listener's face can still be read.
    bool is_kept_sharp = is_cast(here) || contour.x > 0.75;
    float out_of_focus = abs(1.0 - focus / depth) - (is_kept_sharp ? 0.3 : 0.12);
    float blur = clamp(defocus * out_of_focus, 0.0, 1.0) * (is_kept_sharp ? 0.55 : 1.0);
    out_colour = vec4(look(s), blur);
#ifdef PHOTO
    out_colour.rgb = s.is_sky || model_of(here) == floor_model ? photo_look(s, point) : out_colour.rgb;
#endif
}
