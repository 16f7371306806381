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

/* From the room's points. */
static void read_texels(htx_unit *unit, const htx_tile *tile, const texture_room *room,
                        size_t vectors, vec *out)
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

    for (size_t i = 0; i < vectors; i++) {
        vec columns = copied_columns(&s, room->here.s[i], lane_numbers());
        vec address = address_of(&layout, yuv ? with_chroma_columns(columns) : columns,
                                 wrapped(&t, copied_texel(&t, room->here.t[i])));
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

/* Where each lane's clock samples. */
static void find_points(quad start, quad step, size_t vectors, point_planes *found)
{
    vec clocks = lane_numbers() >> 2;
    for (size_t i = 0; i < vectors; i++, clocks += LANES / 4) {
        found->s[i] = stepped(start[0], step[0], clocks);
        found->t[i] = stepped(start[1], step[1], clocks);
        found->w[i] = stepped(start[2], step[2], clocks);
    }
}

static void read_vectors(const copy_job *job, quad start, quad step, size_t vectors, vec *out)
{
    htx_unit *unit = job->unit;
    const htx_state *state = &unit->state;
    texture_room *room = &workspace_of(unit)->texture;
    find_points(start, step, vectors, &room->here);
    if (has_mode(state, HTX_MODE_PERSPECTIVE))
        KERNEL(project)(room, vectors);
    if (!has_levels(state, job->primitive)) {
        read_texels(unit, job->tile, room, vectors, out);
        return;
    }

    find_points(start + step, step, vectors, &room->lod_points[0]);
    find_points(start + step * 2, step, vectors, &room->lod_points[1]);
    KERNEL(find_lod)(state, job->primitive, room, vectors, room->packed.lod_fraction);
    for (uint32_t level = 0; level <= job->primitive->max_level + 1; level++) {
        uint32_t tile = (job->primitive->tile + level) & 7;
        read_texels(unit, &state->tile[tile], room, vectors, room->one_tile[0]);
        for (size_t i = 0; i < vectors; i++)
            out[i] = pick(equal(room->lod_tile[0][i], splat(tile)), room->one_tile[0][i], out[i]);
    }
}

static void read_row(const copy_job *job, wide origin, size_t vectors, vec *out)
{
    quad step = load_quad(job->primitive->per_x + ATTR_S);
    step = job->primitive->left_major ? step : -step;
    for (size_t i = 0; i < vectors; i += BATCH_VECTORS)
        read_vectors(job, load_quad(&origin) + step * (uint32_t)(i * LANES / 4), step,
                     vectors - i < BATCH_VECTORS ? vectors - i : BATCH_VECTORS, out + i);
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
    if (image->size == HTX_8BIT)
        begin_byte_writes(unit);
    ran(unit, !in_runs ? "copy-byte-by-byte" : bytes ? "copy-bytes" : "copy-spans");

    span_walk walk;
    for (start_walk(&walk, &state->scissor, job->primitive); walk_on(&walk);) {
        const row_span *span = &walk.span;
        uint32_t length = length_of(span);
        read_row(job, at_origin(&gradients, splat_wide((uint32_t)span->y), splat_wide(0)),
                 ((length - 1) >> bytes) / LANES + 1, room);
        if (!in_runs)
            write_byte_by_byte(unit, span, job->primitive->left_major ? 1 : -1, lanes_of(room),
                               kind);
        else if (bytes)
            write_bytes(unit, span, lanes_of(room));
        else
            write_run(&unit->memory, pixel_address(image, span->left, span->y), length,
                      lanes_of(room), kind);
        unit->stats.pixels += length;
    }
}
