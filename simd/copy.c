/* Copy mode: the choice of a way, and the one that suits any primitive. */
#include "simd/copy.h"
#include "simd/grid.h"
#include "simd/runs.h"

/* Texels of other sizes than 16 bits become four bytes, which replace a clock's first two lanes. */
static vec with_bytes_first(const htx_tile *tile, vec halfwords, vec texels)
{
    vec bytes = widened(kind_of(tile), texels, splat(tile->palette)).r;
    vec pairs = bytes << 8 | swap_halves(bytes);
    pairs = pick(odd_lanes(), swap_halves(swap_words(pairs)), pairs);
    return pick(has_bit(lane_numbers(), 2), halfwords, pairs);
}

INLINE vec read_texels(const copy_job *job, vec address)
{
    const htx_tile *tile = job->tile;
    int32_t reach = reach_in_tmem(&job->unit->state, tile);
    tmem_window all = window_of(job->unit->tmem, reach, 0, reach);
    vec halfwords = fetch(&all, address);
    vec texels = to_top(halfwords, address, tile->size);
    if (!job->indexed)
        return tile->size == HTX_16BIT ? halfwords : with_bytes_first(tile, halfwords, texels);
    if (job->palette)
        return through_palette(job->palette, tile->size, texels);
    return banked_entry(job->unit, tile, index_of(texels, tile->size), lane_numbers() & 3);
}

static void read_row(const copy_job *job, wide point, uint32_t halfwords, vec *out)
{
    const uint32_t *per_x = job->primitive->per_x;
    const tile_layout layout = layout_of(job->tile);
    const tile_axis s = axis_of(&job->tile->s);
    const tile_axis t = axis_of(&job->tile->t);
    vec pixels = lane_numbers();
    for (size_t i = 0; i * LANES < halfwords; i++, pixels += LANES) {
        vec rows = wrapped(&t, texel_after(&t, point[1], per_x[ATTR_T], pixels >> 2));
        out[i] = read_texels(
            job, address_of(&layout, copied_columns(&s, point[0], per_x[ATTR_S], pixels), rows));
    }
}

static void write_bytes(htx_unit *unit, const row_span *span, const uint16_t *texels)
{
    uint32_t address = pixel_address(&unit->state.color_image, span->left, span->y);
    vec *moved = workspace_of(unit)->row_room.moved + 1;
    if (address & 1) {
        for (size_t i = 0; i * LANES <= length_of(span) / 2; i++)
            moved[i] = load(texels + i * LANES - 1) << 8 | load(texels + i * LANES) >> 8;
        texels = lanes_of(moved);
    }
    KERNEL(write_byte_run)(unit, address, length_of(span), true, texels);
}

__attribute__((noinline)) static void copy_spans(const copy_job *job)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    bool bytes = state->color_image.size == HTX_8BIT;
    run_kind kind = has_render(state, HTX_RENDER_ALPHA_COMPARE) ? RUN_CUT_OUT : RUN_OPAQUE;
    gradient_set gradients = gradients_of(job->primitive, ATTR_S);
    vec *room = workspace_of(unit)->row_room.texels + 1;
    if (bytes)
        begin_byte_writes(unit);
    ran(unit, bytes ? "copy-bytes" : "copy-spans");

    span_walk walk;
    for (start_walk(&walk, &state->scissor, job->primitive); walk_on(&walk);) {
        const row_span *span = &walk.span;
        uint32_t length = length_of(span);
        read_row(job, at_origin(&gradients, on_edge(&gradients, job->primitive, span->y), 0),
                 bytes ? (length + 1) / 2 : length, room);
        if (bytes)
            write_bytes(unit, span, lanes_of(room));
        else
            write_run(&unit->memory, pixel_address(&state->color_image, span->left, span->y),
                      length, lanes_of(room), kind);
        unit->stats.pixels += length;
    }
}

/* The rest store bytes in an order that matters, or use parts of the chip that this mode was not
 * meant to. */
static bool can_copy(const htx_state *state, const htx_primitive *primitive)
{
    const htx_image *image = &state->color_image;
    bool has_levels =
        has_mode(state, HTX_MODE_LOD) && (primitive->max_level || has_mode(state, HTX_MODE_DETAIL));
    bool whole_halfwords =
        image->size == HTX_16BIT
            ? !(image->address & 1)
            : image->size == HTX_8BIT && !has_render(state, HTX_RENDER_ALPHA_COMPARE);
    return whole_halfwords && primitive->left_major && !has_levels &&
           !has_mode(state, HTX_MODE_PERSPECTIVE) && state->tile[primitive->tile].format != HTX_YUV;
}

bool KERNEL(copy)(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_state *state = &unit->state;
    if (!can_copy(state, primitive))
        return false;
    const htx_tile *tile = &state->tile[primitive->tile];
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    row_span span = {0};
    bool upright =
        suits_grid(state, primitive) && rectangle_span(&state->scissor, primitive, &span);
    const copy_job job = {
        unit,      primitive, tile, indexed, indexed ? KERNEL(palette_for)(unit, tile) : NULL,
        span.left, span.right};
    if (upright && (KERNEL(copy_in_order)(&job) || KERNEL(copy_grid)(&job)))
        unit->stats.pixels +=
            (uint32_t)(end_row_of(primitive) - first_row_of(primitive)) * length_of(&span);
    else
        copy_spans(&job);
    return true;
}
