/* A 2D sprite as one texture rectangle, which costs far less than two triangles. */
#include "lib/scene/model/stage.h"

/* The pixels whose centres a sprite covers along one axis, and its texels there. */
typedef struct stretch {
    uint32_t first, end;
    int32_t start_10_5, step_5_10;
} stretch;

static uint32_t first_pixel_from(float edge, uint32_t side)
{
    float before = edge - 0.5F;
    if (before <= 0 || before >= (float)side)
        return before <= 0 ? 0 : side;
    return (uint32_t)before + ((float)(uint32_t)before < before);
}

/* Texel 0 starts at `from`. False if the command's step is too short or too coarse. */
static bool find_stretch(float from, float to, uint32_t texels, uint32_t side, stretch *out)
{
    *out = (stretch){.first = first_pixel_from(from < to ? from : to, side),
                     .end = first_pixel_from(from < to ? to : from, side)};
    if (out->first == out->end)
        return true;
    double step = texels / ((double)to - from);
    if (__builtin_fabs(step) > 31)
        return false;
    out->start_10_5 = (int32_t)((out->first + 0.5 - from) * step * 32);
    out->step_5_10 = (int32_t)nearest_integer(step * 1024);
    double drift_in_texels = (out->step_5_10 / 1024.0 - step) * (out->end - out->first);
    return __builtin_fabs(drift_in_texels) <= 1.0 / 32;
}

bool htx_stage_emit_rectangle(const htx_stage *stage, htx_commands *commands,
                              const stage_face *face)
{
    const htx_vec3 *from = &face->points[0], *to = &face->points[2];
    stretch x, y;
    if (!face->is_sprite || face_has_shade(face) ||
        !find_stretch(from->x, to->x, face->strip.texture->image.width, stage->screen.width, &x) ||
        !find_stretch(from->y, to->y, face->strip.rows, stage->screen.height, &y))
        return false;
    if (x.first < x.end && y.first < y.end)
        emit_rectangle(commands, pixel_corner(x.first, y.first), pixel_corner(x.end, y.end),
                       halves(x.start_10_5, y.start_10_5), halves(x.step_5_10, y.step_5_10));
    return true;
}
