/* Point samples and the three-point filter, for every format but YUV. They fetch only the corners
 * that have weight; sample_four.c does the rest. */
#include "simd/texels.h"

typedef struct texel_source {
    tmem_window window;
    const uint16_t *palette;
    const htx_tile *tile;
    bool color, alpha;
} texel_source;

/* Leaves the address of each corner in `taps`, the triangle's own corner first. */
INLINE void locate(const tile_axis *s, const tile_axis *t, pixel_batch *batch, const sampling *job,
                   bool bilerp)
{
    tile_layout layout = layout_of(job->tile);
    size_t end = job->end;
    for (size_t i = job->first; i < end; i++) {
        position column = position_on(s, batch->here.s[i]);
        position row = row_position(t, batch->here.t[i]);
        vec near = address_of(&layout, column.texel[0], row.texel[0]);
        if (!bilerp) {
            batch->taps[0][i] = near;
            continue;
        }
        mask far = greater(column.fraction + row.fraction, splat(31));
        batch->taps[0][i] = pick(far, address_of(&layout, column.texel[1], row.texel[1]), near);
        batch->taps[1][i] = address_of(&layout, column.texel[1], row.texel[0]);
        batch->taps[2][i] = address_of(&layout, column.texel[0], row.texel[1]);
        /* In the far triangle, 32 less the other fraction is also the smaller. */
        batch->weights[0][i] = minimum(column.fraction, 32 - row.fraction);
        batch->weights[1][i] = minimum(row.fraction, 32 - column.fraction);
    }
}

INLINE vec filtered(const vec weights[3], vec own, vec beside, vec below)
{
    return (own * weights[0] + beside * weights[1] + below * weights[2] + 16) >> 5;
}

/* `size` is the tile's, and `kind` that of its texels or of the palette's entries. */
INLINE void fetch_and_filter(const texel_source *with, pixel_batch *batch, const sampling *job,
                             unsigned size, bool indexed, texel_kind kind, size_t taps)
{
    const texel_source sampler = *with;
    tmem_window high_half = sampler.window;
    high_half.halfwords += TMEM_HIGH_HALF;
    vec palette_number = splat(sampler.tile->palette);
    plane *out = job->color;
    size_t end = job->end;

    for (size_t i = job->first; i < end; i++) {
        vec address[3];
        vec texel[3];
        vec rest[3];
        colors corner[3];
#pragma GCC unroll 3
        for (size_t n = 0; n < taps; n++)
            address[n] = batch->taps[n][i];
        fetch(&sampler.window, address, texel, taps);
        if (kind == TEXEL_RGBA32)
            fetch(&high_half, address, rest, taps);
#pragma GCC unroll 3
        for (size_t n = 0; n < taps; n++) {
            texel[n] = to_top(texel[n], address[n], size);
            texel[n] = indexed ? index_of(texel[n], size) : texel[n];
        }
        if (indexed)
            look_up(sampler.palette, palette_size(size), texel, taps);
#pragma GCC unroll 3
        for (size_t n = 0; n < taps; n++)
            corner[n] = widened(kind, texel[n], kind == TEXEL_RGBA32 ? rest[n] : palette_number);

        colors result = corner[0];
        if (taps == 3) {
            vec beside = batch->weights[0][i];
            vec below = batch->weights[1][i];
            vec weights[3] = {32 - beside - below, beside, below};
            result = (colors){filtered(weights, corner[0].r, corner[1].r, corner[2].r),
                              filtered(weights, corner[0].g, corner[1].g, corner[2].g),
                              filtered(weights, corner[0].b, corner[1].b, corner[2].b),
                              filtered(weights, corner[0].a, corner[1].a, corner[2].a)};
        }
        if (sampler.color) {
            out[RED][i] = result.r;
            out[GREEN][i] = result.g;
            out[BLUE][i] = result.b;
        }
        if (sampler.alpha)
            out[ALPHA][i] = result.a;
    }
}

typedef struct sample_kernel {
    const char *name;
    void (*run)(const texel_source *sampler, pixel_batch *batch, const sampling *job);
} sample_kernel;

#define DIRECT_FORMATS(ROW)                                                                        \
    ROW(rgba16, HTX_16BIT, false, TEXEL_RGBA16)                                                    \
    ROW(ia16, HTX_16BIT, false, TEXEL_IA16)                                                        \
    ROW(rgba32, HTX_32BIT, false, TEXEL_RGBA32)                                                    \
    ROW(ia8, HTX_8BIT, false, TEXEL_IA8)                                                           \
    ROW(ia4, HTX_4BIT, false, TEXEL_IA4)                                                           \
    ROW(i8, HTX_8BIT, false, TEXEL_I8)                                                             \
    ROW(i4, HTX_4BIT, false, TEXEL_I4)

#define INDEXED_FORMATS(ROW)                                                                       \
    ROW(ci4, HTX_4BIT, true, TEXEL_RGBA16)                                                         \
    ROW(ci8, HTX_8BIT, true, TEXEL_RGBA16)                                                         \
    ROW(ci4_ia, HTX_4BIT, true, TEXEL_IA16)                                                        \
    ROW(ci8_ia, HTX_8BIT, true, TEXEL_IA16)

#define DEFINE_KERNELS(format, size, indexed, kind)                                                \
    static void point_##format(const texel_source *sampler, pixel_batch *batch,                    \
                               const sampling *job)                                                \
    {                                                                                              \
        fetch_and_filter(sampler, batch, job, size, indexed, kind, 1);                             \
    }                                                                                              \
    static void bilerp_##format(const texel_source *sampler, pixel_batch *batch,                   \
                                const sampling *job)                                               \
    {                                                                                              \
        fetch_and_filter(sampler, batch, job, size, indexed, kind, 3);                             \
    }

#define KERNEL_PAIR(format)                                                                        \
    {{"point-" #format, point_##format}, {"bilerp-" #format, bilerp_##format}},
#define DIRECT_ROW(format, size, indexed, kind) [kind] = KERNEL_PAIR(format)
#define INDEXED_ROW(format, size, indexed, kind) [kind][size] = KERNEL_PAIR(format)

DIRECT_FORMATS(DEFINE_KERNELS)
INDEXED_FORMATS(DEFINE_KERNELS)

static const sample_kernel direct_kernels[TEXEL_KINDS][2] = {DIRECT_FORMATS(DIRECT_ROW)};
static const sample_kernel indexed_kernels[TEXEL_IA16 + 1][2][2] = {INDEXED_FORMATS(INDEXED_ROW)};

/* NULL if it takes four texels. */
static const sample_kernel *kernel_for(const htx_state *state, const sampling *job)
{
    uint32_t filter = job->second_cycle ? HTX_MODE_FILTER_1 : HTX_MODE_FILTER_0;
    bool bilerp = has_mode(state, HTX_MODE_BILERP);
    if (!has_mode(state, filter) || (job->second_cycle && has_mode(state, HTX_MODE_CONVERT_ONE)) ||
        (bilerp && has_mode(state, HTX_MODE_MID_TEXEL)) || job->tile->format == HTX_YUV)
        return NULL;
    const sample_kernel *kernel =
        has_mode(state, HTX_MODE_TLUT)
            ? &indexed_kernels[tlut_kind(state)][job->tile->size != HTX_4BIT][bilerp]
            : &direct_kernels[kind_of(job->tile)][bilerp];
    return kernel->run ? kernel : NULL;
}

/* The texel after the last can only be reached where there is no mask to wrap it. */
INLINE int32_t last_texel(const tile_axis *axis, const htx_tile_axis *tile, bool bilerp)
{
    return axis->greatest + (bilerp && (!tile->mask || axis->greatest < axis->mask[0]));
}

void KERNEL(sample)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, const sampling *job)
{
    const htx_state *state = &unit->state;
    const htx_tile *tile = job->tile;
    const sample_kernel *kernel = kernel_for(state, job);
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    const uint16_t *palette = kernel && indexed ? KERNEL(palette_for)(unit, tile) : NULL;
    if (!kernel || (indexed && !palette)) {
        ran(unit, "sample-four");
        KERNEL(sample_four)(unit, batch, job);
        return;
    }

    bool bilerp = has_mode(state, HTX_MODE_BILERP);
    tile_axis s = axis_of(&tile->s);
    tile_axis t = axis_of(&tile->t);
    if (bilerp)
        locate(&s, &t, batch, job, true);
    else
        locate(&s, &t, batch, job, false);

    bool low_half = indexed || kind_of(tile) == TEXEL_RGBA32;
    int32_t words = t.greatest > 255
                        ? TMEM_HALFWORDS
                        : tile->line * last_texel(&t, &tile->t, bilerp) +
                              last_texel(&s, &tile->s, bilerp) * nibbles_per_texel(tile) / 16 + 1;
    texel_source sampler = {window_of(unit->tmem, low_half ? TMEM_HIGH_HALF : TMEM_HALFWORDS,
                                      tile->tmem * 4, (tile->tmem + words) * 4),
                            palette, tile, plan->texel_color, plan->texel_alpha};
    ran(unit, kernel->name);
    kernel->run(&sampler, batch, job);
}
