/* Copy mode for any primitive, a span at a time. A clock takes four texels, so four lanes. */
#include "simd/blit/copy.h"
#include "simd/blit/runs.h"

/* One of each clock's lanes, in all four. */
INLINE vec lane_of_clock(vec value, int lane)
{
    value = keep(equal(lane_numbers() & 3, splat(lane)), value);
    value |= swap_halves(value);
    return value | swap_words(value);
}

/* With YUV the odd lanes reach for the next pair's chroma. */
static vec with_chroma_columns(vec columns)
{
    vec further = lane_of_clock(columns, 1) - lane_of_clock(columns, 0);
    return columns + keep(odd_lanes(), further * (((lane_numbers() & 3) + 1) >> 1));
}

/* So they can want the same bank of TMEM, which serves the first to ask. */
static vec served_addresses(vec wanted)
{
    vec served = wanted;
    for (int lane = 3; lane >= 0; lane--) {
        vec rival = lane_of_clock(wanted, lane);
        served = pick(is_zero((rival ^ wanted) & 12), rival, served);
    }
    return served;
}

/* Texels of other sizes than 16 bits become four bytes, which replace a clock's first two lanes. */
static vec with_bytes_first(const htx_tile *tile, vec halfwords, vec texels)
{
    vec bytes = widened(kind_of(tile), texels, splat(tile->palette)).r;
    vec pairs = bytes << 8 | swap_halves(bytes);
    pairs = pick(odd_lanes(), swap_halves(swap_words(pairs)), pairs);
    return pick(has_bit(lane_numbers(), 2), halfwords, pairs);
}

/* From the batch's points. */
static void read_texels(htx_unit *unit, const htx_tile *tile, const pixel_batch *batch, vec *out)
{
    const tile_layout layout = layout_of(tile);
    const tile_axis s = axis_of(&tile->s);
    const tile_axis t = axis_of(&tile->t);
    int32_t reach = reach_in_tmem(&unit->state, tile);
    const tmem_window all = window_of(unit->tmem, reach, 0, reach);
    bool yuv = tile->format == HTX_YUV;
    bool indexed = has_mode(&unit->state, HTX_MODE_TLUT);
    unsigned size = indexed && tile->size > HTX_8BIT ? HTX_8BIT : tile->size;
    const uint16_t *palette = indexed ? KERNEL(palette_for)(unit, tile) : NULL;

    for (size_t i = 0; i < batch->vectors; i++) {
        vec columns = copied_columns(&s, batch->here.s[i], lane_numbers());
        vec address = address_of(&layout, yuv ? with_chroma_columns(columns) : columns,
                                 wrapped(&t, copied_texel(&t, batch->here.t[i])));
        vec halfwords = fetch(&all, yuv ? served_addresses(address) : address);
        vec texels = to_top(halfwords, address, size);
        if (palette)
            out[i] = through_palette(palette, tile->size, texels);
        else if (indexed)
            out[i] = banked_entry(unit, tile, index_of(texels, tile->size), lane_numbers() & 3);
        else
            out[i] =
                tile->size == HTX_16BIT ? halfwords : with_bytes_first(tile, halfwords, texels);
    }
}

/* Where each lane's clock samples, or one some clocks ahead. */
static void find_points(const pixel_batch *batch, wide start, int ahead, point_planes *found)
{
    quad step = load_quad(batch->primitive->per_x + ATTR_S) * (uint32_t)batch->direction;
    vec clocks = (lane_numbers() >> 2) + splat(ahead);
    for (size_t i = 0; i < batch->vectors; i++, clocks += LANES / 4) {
        found->s[i] = stepped(start[0], step[0], clocks);
        found->t[i] = stepped(start[1], step[1], clocks);
        found->w[i] = stepped(start[2], step[2], clocks);
    }
}

static void read_row(const copy_job *job, pixel_batch *batch, wide start, vec *out)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    find_points(batch, start, 0, &batch->here);
    if (has_mode(state, HTX_MODE_PERSPECTIVE))
        KERNEL(project)(batch);
    if (!has_levels(state, job->primitive)) {
        read_texels(unit, job->tile, batch, out);
        return;
    }

    find_points(batch, start, 1, &batch->lod_points[0]);
    find_points(batch, start, 2, &batch->lod_points[1]);
    KERNEL(find_lod)(state, batch);
    for (uint32_t level = 0; level <= job->primitive->max_level + 1; level++) {
        uint32_t tile = (job->primitive->tile + level) & 7;
        read_texels(unit, &state->tile[tile], batch, batch->one_tile[0]);
        for (size_t i = 0; i < batch->vectors; i++)
            out[i] = pick(equal(batch->lod_tile[0][i], splat(tile)), batch->one_tile[0][i], out[i]);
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

/* For a span that is stored backwards, or whose halfwords are not those of memory. */
static void write_byte_by_byte(htx_unit *unit, const row_span *span, int32_t direction,
                               const uint16_t *texels, run_kind kind)
{
    const htx_image *image = &unit->state.color_image;
    const htx_memory memory = unit->memory;
    uint32_t halfwords = image->size == HTX_16BIT;
    uint32_t address = pixel_address(image, direction > 0 ? span->left : span->right, span->y) +
                       (image->address & halfwords);
    for (uint32_t i = 0; i < length_of(span) << halfwords; i++, address += (uint32_t)direction) {
        uint32_t texel = image->size == HTX_4BIT ? 0 : texels[i / 2];
        uint32_t byte = i & 1 ? texel : texel >> 8;
        if (image->size == HTX_8BIT)
            write_image_byte(unit, address, byte);
        else if (kind == RUN_OPAQUE || texel & 1)
            memory_write_plain8(&memory, address, byte);
    }
}

void KERNEL(copy_spans)(const copy_job *job)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    bool bytes = image->size < HTX_16BIT;
    bool in_runs = writes_in_runs(image, job->primitive);
    run_kind kind = has_render(state, HTX_RENDER_ALPHA_COMPARE) ? RUN_CUT_OUT : RUN_OPAQUE;
    gradient_set gradients = gradients_of(job->primitive, ATTR_S);
    vec *room = workspace_of(unit)->row_room.texels + 1;
    pixel_batch *batch = &workspace_of(unit)->batch;
    batch->primitive = job->primitive;
    batch->direction = job->primitive->left_major ? 1 : -1;
    if (image->size == HTX_8BIT)
        begin_byte_writes(unit);
    ran(unit, !in_runs ? "copy-byte-by-byte" : bytes ? "copy-bytes" : "copy-spans");

    span_walk walk;
    for (start_walk(&walk, &state->scissor, job->primitive); walk_on(&walk);) {
        const row_span *span = &walk.span;
        uint32_t length = length_of(span);
        batch->vectors = ((length - 1) >> bytes) / LANES + 1;
        read_row(job, batch, at_origin(&gradients, on_edge(&gradients, job->primitive, span->y), 0),
                 room);
        if (!in_runs)
            write_byte_by_byte(unit, span, batch->direction, lanes_of(room), kind);
        else if (bytes)
            write_bytes(unit, span, lanes_of(room));
        else
            write_run(&unit->memory, pixel_address(image, span->left, span->y), length,
                      lanes_of(room), kind);
        unit->stats.pixels += length;
    }
}
