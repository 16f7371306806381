/* Copy mode. The texels of some rows are first laid out in order, and then written as runs. */
#include "simd/ramp.h"
#include "simd/runs.h"
#include "simd/texels.h"

typedef struct copy_job {
    htx_unit *unit;
    const htx_primitive *primitive;
    const htx_tile *tile;
    bool indexed;
    const uint16_t *palette; /* NULL if the TLUT's banks differ */
    int32_t reach;           /* the halfwords of TMEM after which addresses wrap */
} copy_job;

/* A clock takes four texels from one point, without a clamp. */
static vec texels_from(const htx_tile_axis *tile, uint32_t start, uint32_t step, size_t vector,
                       vec lanes_apart)
{
    tile_axis axis = axis_of(tile);
    vec coordinate = stepped(start, step, (lane_numbers() + splat((int64_t)vector * LANES)) >> 2);
    vec quarters = shift_signed(shifted(&axis, coordinate), 3) - tile->low_10_2;
    return wrapped(&axis, shift_signed(quarters, 2) + lanes_apart);
}

static vec columns_from(const copy_job *copier, quad point, size_t vector)
{
    return texels_from(&copier->tile->s, point[0], copier->primitive->per_x[ATTR_S], vector,
                       lane_numbers() & 3);
}

/* Texels of other sizes than 16 bits become four bytes, which replace a clock's first two lanes. */
static vec with_bytes_first(const htx_tile *tile, vec halfwords, vec texels)
{
    vec bytes = widened(kind_of(tile), texels, splat(tile->palette)).r;
    vec pairs = bytes << 8 | swap_halves(bytes);
    pairs = pick(odd_lanes(), swap_halves(swap_words(pairs)), pairs);
    return pick(has_bit(lane_numbers(), 2), halfwords, pairs);
}

INLINE vec read_texels(const copy_job *copier, const tmem_window *window, vec address)
{
    const htx_tile *tile = copier->tile;
    vec halfwords = fetch(window, address);
    vec texels = to_top(halfwords, address, tile->size);
    if (!copier->indexed)
        return tile->size == HTX_16BIT ? halfwords : with_bytes_first(tile, halfwords, texels);
    vec index = index_of(texels, tile->size);
    if (!copier->palette)
        return banked_entry(copier->unit, tile, index, lane_numbers() & 3);
    if (tile->size == HTX_4BIT)
        look_up(copier->palette, palette_size(HTX_4BIT), &index, 1);
    else
        look_up(copier->palette, palette_size(HTX_8BIT), &index, 1);
    return index;
}

/* Any row: its texels may be anywhere. */
static void read_scattered(const copy_job *copier, quad point, size_t vectors, vec *out)
{
    tile_layout layout = layout_of(copier->tile);
    tmem_window all = window_of(copier->unit->tmem, copier->reach, 0, copier->reach);
    for (size_t i = 0; i < vectors; i++) {
        vec rows =
            texels_from(&copier->tile->t, point[1], copier->primitive->per_x[ATTR_T], i, splat(0));
        out[i] =
            read_texels(copier, &all, address_of(&layout, columns_from(copier, point, i), rows));
    }
}

/* The columns of an upright rectangle, which are the same on every row. */
typedef struct column_plan {
    const vec *nibbles;
    size_t vectors;
    int32_t first_word, end_word; /* the 64-bit words of a row of the tile that they lie in */
    int32_t first_nibble;
    bool in_order; /* each is the one after the last */
} column_plan;

static column_plan find_columns(const copy_job *copier, quad point, size_t vectors, vec *nibbles)
{
    const htx_tile_axis *axis = &copier->tile->s;
    int32_t width = nibbles_per_texel(copier->tile);
    int32_t count = (int32_t)vectors * LANES;
    int32_t start = (int32_t)point[0] >> 16;
    int32_t first = (start - axis->low_10_2 * 8) >> 5;
    int32_t period = axis->mask ? 1 << min32(axis->mask, 10) : 0;
    column_plan found = {
        nibbles,       vectors, 0, period ? (period * width + 15) / 16 : TMEM_HALFWORDS,
        first * width, false};

    if (copier->primitive->per_x[ATTR_S] == 4 << 21 && !axis->shift && first >= 0 &&
        start + count * 32 <= INT16_MAX && (!period || first + count <= period)) {
        found.in_order = true;
        found.first_word = first * width / 16;
        found.end_word = ((first + count) * width + 15) / 16;
    }
    return found;
}

static int32_t row_at(const htx_tile_axis *axis, uint32_t t)
{
    int32_t coordinate = (int32_t)t >> 16;
    if (axis->shift)
        coordinate = axis->shift > 10 ? sign_extend((uint32_t)coordinate << (16 - axis->shift), 16)
                                      : coordinate >> axis->shift;
    int32_t row = (coordinate - axis->low_10_2 * 8) >> 5;
    if (!axis->mask)
        return row;
    int32_t period = 1 << min32(axis->mask, 10);
    return (axis->mirror && row & period ? ~row : row) & (period - 1);
}

INLINE vec words_in_order(const uint16_t *from, bool odd_row)
{
    return odd_row ? swap_words(load(from)) : load(from);
}

INLINE void expand_bytes(const uint16_t *palette, vec pairs, vec *out)
{
    static const uint32_t every_other[4] = {0, 2, 4, 6};
    vec entries[2] = {pairs >> 8, pairs & 255};
    vec first;
    vec second;
    look_up(palette, palette_size(HTX_8BIT), entries, 2);
    zip(entries[0], entries[1], &first, &second);
    scatter((uint8_t *)out, every_other, 16, first);
    scatter((uint8_t *)out + 16, every_other, 16, second);
}

typedef enum row_reader { READ_PICKED, READ_HALFWORDS, READ_BYTES } row_reader;

/* Returns where in `out` the row starts. */
INLINE const uint16_t *read_row(const copy_job *copier, const column_plan *columns,
                                row_reader reader, int32_t row, vec *out)
{
    const uint16_t *tmem = copier->unit->tmem;
    int32_t start = copier->tile->tmem + copier->tile->line * row;
    int32_t first = (start + columns->first_word) * 4 & (copier->reach - 1);
    int32_t size = (columns->end_word - columns->first_word) * 4;
    if (reader == READ_PICKED) {
        tmem_window window = window_of(tmem, copier->reach, first, first + size);
        for (size_t i = 0; i < columns->vectors; i++)
            out[i] = read_texels(copier, &window,
                                 (columns->nibbles[i] + splat(start * 16)) ^ splat((row & 1) * 8));
        return lanes_of(out);
    }

    /* A row that wraps round TMEM is read in two parts. */
    uint16_t *to = lanes_of(out);
    while (size > 0) {
        int32_t part = min32(size, copier->reach - first);
        for (int32_t i = 0; i < part; i += LANES) {
            vec halfwords = words_in_order(tmem + first + i, row & 1);
            if (reader == READ_BYTES)
                expand_bytes(copier->palette, halfwords, (vec *)(void *)(to + 2 * i));
            else
                store(to + i, halfwords);
        }
        to += reader == READ_BYTES ? 2 * part : part;
        size -= part;
        first = 0;
    }
    return lanes_of(out) + columns->first_nibble % 16 / (reader == READ_BYTES ? 2 : 4);
}

static void write_bytes(htx_unit *unit, const row_span *span, const uint16_t *texels)
{
    uint32_t address = pixel_address(&unit->state.color_image, span->left, span->y);
    vec *moved = workspace_of(unit)->row_room.columns + WIDEST_ROW / LANES / 2 + 2;
    if (address & 1) {
        for (size_t i = 0; i * LANES <= length_of(span) / 2; i++)
            moved[i] = load(texels + i * LANES - 1) << 8 | load(texels + i * LANES) >> 8;
        texels = lanes_of(moved);
    }
    KERNEL(write_byte_run)(unit, address, length_of(span), true, texels);
}

INLINE void write_row(htx_unit *unit, const htx_memory *memory, const row_span *span,
                      const uint16_t *texels)
{
    const htx_state *state = &unit->state;
    uint32_t address = state->color_image.address +
                       ((uint32_t)span->y * state->color_image.width + (uint32_t)span->left) * 2;
    if (state->color_image.size == HTX_8BIT)
        write_bytes(unit, span, texels);
    else if (has_render(state, HTX_RENDER_ALPHA_COMPARE))
        write_run(memory, address, length_of(span), texels, RUN_CUT_OUT);
    else
        write_run(memory, address, length_of(span), texels, RUN_OPAQUE);
}

static size_t vectors_for(const htx_unit *unit, const row_span *span)
{
    uint32_t halfwords =
        unit->state.color_image.size == HTX_8BIT ? (length_of(span) + 1) / 2 : length_of(span);
    return (halfwords + LANES - 1) / LANES;
}

INLINE void copy_rows(const copy_job *copier, const column_plan *columns, row_reader reader,
                      row_span span)
{
    htx_unit *unit = copier->unit;
    const htx_primitive *primitive = copier->primitive;
    const htx_memory memory = unit->memory;
    const htx_tile_axis t_axis = copier->tile->t;
    vec *room = workspace_of(unit)->row_room.texels + 1;
    size_t stride = columns->vectors + (reader == READ_PICKED ? 0 : 3);
    uint32_t t_step = primitive->per_edge[ATTR_T];
    int32_t y = first_row_of(primitive);
    int32_t end_y = end_row_of(primitive);
    uint32_t t = primitive->start[ATTR_T] + t_step * (uint32_t)(y - (primitive->start_y >> 2));
    unit->stats.pixels += (uint32_t)(end_y - y) * length_of(&span);

    /* Several short rows are read before any is written, so that no load waits for a store. */
    while (y < end_y) {
        const uint16_t *texels = NULL;
        size_t used = 0;
        span.y = y;
        do {
            texels =
                read_row(copier, columns, reader, row_at(&t_axis, t), room + used) - used * LANES;
            used += stride;
            t += t_step;
        } while (++y < end_y && used + stride <= WIDEST_ROW / LANES);
        for (; span.y < y; span.y++, texels += stride * LANES)
            write_row(unit, &memory, &span, texels);
    }
}

static void copy_upright(const copy_job *copier, row_span span)
{
    htx_unit *unit = copier->unit;
    const htx_tile *tile = copier->tile;
    quad point = load_quad(copier->primitive->start + ATTR_S);
    vec *nibbles = workspace_of(unit)->row_room.columns;
    column_plan columns = find_columns(copier, point, vectors_for(unit, &span), nibbles);

    if (columns.in_order && !copier->indexed && tile->size == HTX_16BIT) {
        ran(unit, "copy-halfwords");
        copy_rows(copier, &columns, READ_HALFWORDS, span);
    } else if (columns.in_order && copier->palette && tile->size == HTX_8BIT) {
        ran(unit, "copy-indexed-bytes");
        copy_rows(copier, &columns, READ_BYTES, span);
    } else {
        ran(unit, "copy-columns");
        vec width = splat(nibbles_per_texel(tile));
        for (size_t i = 0; i < columns.vectors; i++)
            nibbles[i] = columns.in_order ? (lane_numbers() + splat((int64_t)i * LANES)) * width +
                                                splat(columns.first_nibble)
                                          : columns_from(copier, point, i) * width;
        copy_rows(copier, &columns, READ_PICKED, span);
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
    if (state->color_image.size == HTX_8BIT)
        begin_byte_writes(unit);
    const htx_tile *tile = &state->tile[primitive->tile];
    bool indexed = has_mode(state, HTX_MODE_TLUT);
    const copy_job copier = {unit,
                             primitive,
                             tile,
                             indexed,
                             indexed ? KERNEL(palette_for)(unit, tile) : NULL,
                             reach_in_tmem(state, tile)};

    if (primitive->rectangle && !state->scissor.one_field && !primitive->per_x[ATTR_T] &&
        !primitive->per_edge[ATTR_S]) {
        ran(unit, "copy");
        row_span span;
        if (rectangle_span(&state->scissor, primitive, &span))
            copy_upright(&copier, span);
        return true;
    }
    ran(unit, "copy-scattered");
    gradient_set gradients = gradients_of(primitive, ATTR_S);
    vec *room = workspace_of(unit)->row_room.texels + 1;
    span_walk walk;
    for (start_walk(&walk, &state->scissor, primitive); walk_on(&walk);) {
        read_scattered(&copier, at_origin(&gradients, primitive, walk.span.y, 0),
                       vectors_for(unit, &walk.span), room);
        write_row(unit, &unit->memory, &walk.span, lanes_of(room));
        unit->stats.pixels += length_of(&walk.span);
    }
    return true;
}
