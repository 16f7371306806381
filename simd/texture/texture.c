/* The texture stage: which coordinates and tiles each pixel samples.
 *
 * It is the dearest stage, and a small triangle leaves most lanes of a granule idle. So their
 * points are packed first, and their texels spread out again afterwards. The last granule goes
 * first, and each is stored over the idle end of the one before:
 *
 *     granules   | a0 a1 a2 .  .  .  .  . | b0 b1 .  .  .  .  .  . | c0 c1 c2 c3 .  .  .  . |
 *     packed     | c0 c1 c2 c3 b0 b1 a0 a1 | a2 ...
 */
#include "simd/raster/ramp.h"
#include "simd/texture/sampling.h"

enum { WIDEST_PACKED = 7 }; /* pixels in the average row */

/* Returns how many vectors the packed points fill, or 0 if that would save too little. */
INLINE size_t plan_packing(const pixel_batch *batch, texture_room *room)
{
    const granule_list *list = &batch->granules;
    if (list->count <= SMALL_BATCH || list->row_pixels > WIDEST_PACKED || batch->list.count)
        return 0;
    memset(room->packed_at + list->count, 0, GRANULES * sizeof *room->packed_at);
    uint32_t at = list->has_tail ? TAIL_PIXELS : 0;
#pragma GCC unroll 2
    for (size_t i = list->count; i-- > 0;) {
        room->packed_at[i] = at;
        /* Up to the last lane that is drawn. */
        at += (uint32_t)__builtin_clz(batch->cover.lanes[i] * 2U + 1) ^ 31;
    }
    return (at + LANES - 1) / LANES;
}

/* A vector's points, from those at the start of its granules. `at` is NULL unless they are packed.
 */
INLINE void put_points(wide start, wide step, bool with_w, const uint32_t *at, size_t i,
                       point_planes *found)
{
    vec values[4];
    if (with_w)
        step_out(start, step, values);
    else
        step_out_two(start, step, values);
    vec *planes[3] = {found->s, found->t, found->w};
#pragma GCC unroll 3
    for (size_t n = 0; n < 2U + with_w; n++) {
        if (at)
            scatter((uint8_t *)planes[n], at, 2, values[n]);
        else
            planes[n][i] = values[n];
    }
}

typedef enum point_kinds { S_AND_T, WITH_W, LOD_POINTS } point_kinds;

INLINE void step_points(const draw_plan *plan, const pixel_batch *batch, bool packed,
                        point_kinds kinds, texture_room *room)
{
    bool two_cycles = plan->two_cycles;
    for (size_t i = batch->granules.vectors; i-- > 0;) {
        uint32_t places[GRANULES];
        memcpy(places, room->packed_at + i * GRANULES, sizeof places);
        const uint32_t *at = packed ? places : NULL;
        wide start = (wide)batch->granules.points[i];
        wide step = OWNERS(batch, i, gradients.per_x.point);
        if (kinds != LOD_POINTS) {
            put_points(start, step, kinds == WITH_W, at, i, &room->here);
            continue;
        }
        /* One cycle measures between the next two pixels, and two cycles across and down. */
        wide ahead = OWNERS(batch, i, point_ahead);
        wide below = start + OWNERS(batch, i, point_below);
        if (!two_cycles)
            start += ahead;
        put_points(start, step, true, at, i, &room->lod_points[0]);
        put_points(start + ahead, step, true, at, i, &room->lod_points[1]);
        if (two_cycles)
            put_points(below, step, true, at, i, &room->lod_points[2]);
    }
}

static void find_points(const draw_plan *plan, const pixel_batch *batch, bool packed,
                        texture_room *room, bool with_w)
{
    if (packed)
        step_points(plan, batch, true, WITH_W, room);
    else if (with_w)
        step_points(plan, batch, false, WITH_W, room);
    else
        step_points(plan, batch, false, S_AND_T, room);
}

INLINE void unpack(const texture_room *room, size_t vectors, const plane *from, size_t planes,
                   plane *to)
{
    for (size_t i = 0; i < vectors; i++) {
        uint32_t at[GRANULES];
        memcpy(at, room->packed_at + i * GRANULES, sizeof at);
#pragma GCC unroll 4
        for (size_t n = 0; n < planes; n++)
            to[n][i] = gather((const uint8_t *)from[n], at, 2);
    }
}

static void unpack_texels(const draw_plan *plan, const texture_room *room, pixel_batch *batch)
{
    size_t vectors = batch->granules.vectors;
    for (unsigned cycle = 0; cycle < plan->samples; cycle++) {
        const plane *from = room->packed.color[cycle];
        plane *to = batch->texels.color[cycle];
        if (plan->texel_color && plan->texel_alpha)
            unpack(room, vectors, from, 4, to);
        else if (plan->texel_color)
            unpack(room, vectors, from, 3, to);
        else
            unpack(room, vectors, from + ALPHA, 1, to + ALPHA);
    }
    if (plan->lod_fraction)
        unpack(room, vectors, &room->packed.lod_fraction, 1, &batch->texels.lod_fraction);
}

/* Samples each tile that the level of detail chose, over the vectors that have it. */
static void sample_levels(htx_unit *unit, const draw_plan *plan, const sampling *all,
                          const vec *tiles)
{
    vec lowest = tiles[0];
    vec highest = tiles[0];
    for (size_t i = 1; i < all->end; i++) {
        lowest = minimum(lowest, tiles[i]);
        highest = maximum(highest, tiles[i]);
    }
    int first_tile = least(lowest);
    int last_tile = greatest(highest);
    if (first_tile < last_tile &&
        KERNEL(sample_level_squares)(unit, plan, all, tiles, first_tile, last_tile))
        return;

    for (int tile = first_tile; tile <= last_tile; tile++) {
        sampling job = *all;
        job.tile = &unit->state.tile[tile];
        job.color = tile == first_tile ? all->color : all->room->one_tile;
        while (job.first < job.end && !any(equal(tiles[job.first], splat(tile))))
            job.first++;
        while (job.first < job.end && !any(equal(tiles[job.end - 1], splat(tile))))
            job.end--;
        KERNEL(sample)(unit, plan, &job);

        for (size_t i = job.first; i < job.end && tile != first_tile; i++) {
            mask chosen = equal(tiles[i], splat(tile));
            for (unsigned channel = RED; channel <= ALPHA; channel++)
                all->color[channel][i] =
                    pick(chosen, job.color[channel][i], all->color[channel][i]);
        }
    }
}

/* All in a batch have the same tile and levels. */
INLINE const htx_primitive *any_primitive_of(const pixel_batch *batch)
{
    return primitive_of(batch, batch->granules.sites->owner);
}

/* With the level of detail, or the ends of spans. Returns whether each pixel has its own tiles. */
static bool project_with_neighbors(htx_unit *unit, const draw_plan *plan, pixel_batch *batch,
                                   size_t packed_vectors)
{
    const htx_state *state = &unit->state;
    const htx_primitive *primitive = any_primitive_of(batch);
    texture_room *room = &workspace_of(unit)->texture;
    size_t vectors = packed_vectors ? packed_vectors : batch->granules.vectors;
    vec *fractions = packed_vectors ? room->packed.lod_fraction : batch->texels.lod_fraction;
    bool perspective = has_mode(state, HTX_MODE_PERSPECTIVE);
    /* With one level and nothing before it, every pixel is past the last. */
    bool measures = plan->wants_lod &&
                    (primitive->max_level || has_mode(state, HTX_MODE_DETAIL | HTX_MODE_SHARPEN));
    bool measures_from_here = measures && perspective && plan->two_cycles && !plan->sees_next_span;

    if (!measures_from_here)
        find_points(plan, batch, packed_vectors, room, perspective);
    if (measures) {
        ran(unit, "lod");
        step_points(plan, batch, packed_vectors, LOD_POINTS, room);
    }
    if (plan->sees_next_span) {
        ran(unit, "span-ends");
        KERNEL(end_spans)(plan, batch, room);
    }

    if (measures_from_here)
        KERNEL(project_with_lod)(state, primitive, room, vectors, fractions);
    else if (measures)
        KERNEL(find_lod)(state, primitive, room, vectors, fractions);
    for (size_t i = 0; i < vectors && plan->lod_fraction && !measures; i++)
        fractions[i] = splat(255);
    if (perspective && !measures_from_here)
        KERNEL(project)(room, vectors);
    return measures && has_mode(state, HTX_MODE_LOD);
}

/* A `plain` plan takes one sample, and no pixel sees another's point. */
INLINE void texture(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, bool plain)
{
    const htx_state *state = &unit->state;
    texture_room *room = &workspace_of(unit)->texture;
    /* The widest vectors fetch one texel for each lane faster than they pack them. */
    bool is_cheap = GRANULES >= 4 && plain && !has_mode(state, HTX_MODE_BILERP);
    size_t packed_vectors = is_cheap ? 0 : plan_packing(batch, room);
    size_t vectors = packed_vectors ? packed_vectors : batch->granules.vectors;
    texel_planes *texels = packed_vectors ? &room->packed : &batch->texels;

    bool has_levels = false;
    bool perspective = has_mode(state, HTX_MODE_PERSPECTIVE);
    if (perspective)
        ran(unit, "perspective");
    if (plain)
        find_points(plan, batch, packed_vectors, room, perspective);
    else
        has_levels = project_with_neighbors(unit, plan, batch, packed_vectors);
    if (plain && perspective)
        KERNEL(project)(room, vectors);

    for (unsigned cycle = 0; cycle < (plain ? 1 : plan->samples); cycle++) {
        uint32_t tile =
            (any_primitive_of(batch)->tile + (has_mode(state, HTX_MODE_LOD) ? 0 : cycle)) & 7;
        sampling job = {&state->tile[tile],
                        room,
                        0,
                        vectors,
                        texels->color[cycle],
                        cycle ? texels->color[0] : NULL};
        if (has_levels)
            sample_levels(unit, plan, &job, room->lod_tile[cycle]);
        else
            KERNEL(sample)(unit, plan, &job);
    }
    if (!plain && plan->sees_next_span && plan->samples == 2)
        KERNEL(take_spare_texels)(batch);
    if (packed_vectors) {
        ran(unit, "packed");
        unpack_texels(plan, room, batch);
    }
}

__attribute__((noinline)) static void texture_any(htx_unit *unit, const draw_plan *plan,
                                                  pixel_batch *batch)
{
    texture(unit, plan, batch, false);
}

void KERNEL(texture)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    if (plan->samples != 1 || plan->wants_lod || plan->lod_fraction || plan->sees_next_span)
        texture_any(unit, plan, batch);
    else
        texture(unit, plan, batch, true);
}
