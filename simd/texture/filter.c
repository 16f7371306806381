/* From fetched texels to a colour: the palette, widening, and the three-point filter. */
#include "simd/texture/texels.h"

INLINE void filter_taps(const draw_plan *plan, const sampling *job, texel_kind kind, bool bilerp)
{
    const texture_room *room = job->room;
    const color_target out = target_of(plan, job);
    for (size_t i = job->first, end = job->end; i < end; i++) {
        if (!bilerp) {
            put_color(&out, i, widened(kind, room->taps[i], room->high_taps[i]));
            continue;
        }
        vec weights[2] = {room->weights[0][i], room->weights[1][i]};
        put_color(&out, i, three_point(kind, room->taps + 3 * i, room->high_taps + 3 * i, weights));
    }
}

struct filter_kernel {
    const char *name;
    void (*run)(const draw_plan *plan, const sampling *job);
};

#define FORMATS(ROW)                                                                               \
    ROW(rgba16, TEXEL_RGBA16)                                                                      \
    ROW(ia16, TEXEL_IA16)                                                                          \
    ROW(rgba32, TEXEL_RGBA32)                                                                      \
    ROW(ia8, TEXEL_IA8)                                                                            \
    ROW(ia4, TEXEL_IA4)                                                                            \
    ROW(i8, TEXEL_I8)                                                                              \
    ROW(i4, TEXEL_I4)

#define DEFINE_KERNELS(format, kind)                                                               \
    static void point_##format(const draw_plan *plan, const sampling *job)                         \
    {                                                                                              \
        filter_taps(plan, job, kind, false);                                                       \
    }                                                                                              \
    static void bilerp_##format(const draw_plan *plan, const sampling *job)                        \
    {                                                                                              \
        filter_taps(plan, job, kind, true);                                                        \
    }

#define TABLE_ROW(format, kind)                                                                    \
    [kind] = {{"point-" #format, point_##format}, {"bilerp-" #format, bilerp_##format}},

FORMATS(DEFINE_KERNELS)

static const filter_kernel kernels[TEXEL_KINDS][2] = {FORMATS(TABLE_ROW)};

void KERNEL(choose_filter)(htx_unit *unit, const sampling *job, tap_filter *filter)
{
    const htx_state *state = &unit->state;
    bool bilerp = has_mode(state, HTX_MODE_BILERP);
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    texel_kind kind = indexed ? tlut_kind(state) : kind_of(job->tile);
    *filter =
        (tap_filter){&kernels[kind][bilerp], indexed ? KERNEL(palette_for)(unit, job->tile) : NULL,
                     bilerp ? 3 : 1, kind == TEXEL_RGBA32};

    if (!filter->kernel->run || job->tile->format == HTX_YUV || (indexed && !filter->palette) ||
        needs_four_taps(state, job))
        filter->kernel = NULL;
}

void KERNEL(apply_palette)(const uint16_t *palette, unsigned size, vec *texels, size_t count)
{
    if (size == HTX_4BIT) {
        for (size_t i = 0; i < count; i++) {
            vec entry = index_of(texels[i], HTX_4BIT);
            look_up(palette, palette_size(HTX_4BIT), &entry, 1);
            texels[i] = entry;
        }
        return;
    }
    for (size_t i = 0; i < count; i++)
        texels[i] = index_of(texels[i], HTX_8BIT);
    KERNEL(look_up_all)(palette, palette_size(HTX_8BIT), texels, count);
}

void KERNEL(filter)(htx_unit *unit, const draw_plan *plan, const sampling *job,
                    const tap_filter *filter)
{
    texture_room *room = job->room;
    if (filter->palette) {
        ran(unit, job->tile->size == HTX_4BIT ? "palette-16" : "palette-256");
        KERNEL(apply_palette)
        (filter->palette, job->tile->size, room->taps + job->first * filter->taps,
         (job->end - job->first) * filter->taps);
    }
    ran(unit, filter->kernel->name);
    filter->kernel->run(plan, job);
}
