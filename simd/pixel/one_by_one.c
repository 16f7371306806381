/* The last stages a row at a time: where a pixel sees the memory of the one before, where one
 * pixel's colour is another's depth, and where a row needs a stand-in. */
#include "simd/pixel/look_back.h"
#include "simd/pixel/stand_in.h"

/* How many of a row's pixels can be read together and then written, or 0 for all. */
static int32_t pixels_at_once(const htx_state *state, const draw_plan *plan, const listed_row *row)
{
    if (!plan->uses_depth)
        return 0;
    const htx_image *image = &state->color_image;
    int32_t left = min32(row->x, min32(row->first, row->last));
    int32_t end = max32(row->x + (int32_t)row->granules * 8, max32(row->first, row->last) + 1);
    /* Addresses wrap, and so does this. Bytes share hidden bits with the rest of their halfword. */
    int32_t apart =
        sign_extend(depth_address(state, left, row->y) - pixel_address(image, left, row->y), 24);
    if (apart > (end - left) * (int32_t)bytes_per_pixel(image) || -apart > (end - left) * 2)
        return 0;
    if (image->size != HTX_16BIT)
        return 1;
    return (apart < 0 ? -apart : apart) / 2;
}

static void keep_pixel(htx_unit *unit, const pixel_batch *batch, const listed_row *row, int32_t x)
{
    KERNEL(keep_last_pixel)(unit, primitive_of(batch, row->owner), x, row->y);
}

static void aim_at_stand_in(htx_unit *unit, const merge_job *job, draw_target *target)
{
    ran(unit, "stand-in");
    for (size_t i = job->first * GRANULES; i < job->end * GRANULES; i++)
        job->batch->granules.sites[i].offset = (uint32_t)i * 8;
    stand_in_images *images = &workspace_of(unit)->stand_in;
    const draw_target *real = &job->batch->target;
    bool is_plain = real->converts == FROM_RGBA16; /* only its depth image was not */
    *target = (draw_target){.color = (uint8_t *)images->color,
                            .color_hidden = (uint8_t *)images->color_hidden,
                            .depth = (uint8_t *)images->depth,
                            .depth_hidden = images->depth_hidden,
                            .swizzled = real->swizzled,
                            .deep = real->deep && !is_plain,
                            .converts = is_plain ? NOT_CONVERTED : real->converts};
}

static row_piece all_of(const listed_row *row)
{
    return (row_piece){row, row->first, row->last};
}

/* A piece of a row; or all of one, and of the `joined` rows after it. A stand-in takes every pixel
 * of their vectors, but only theirs are copied back. */
static void merge_piece(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, row_piece piece,
                        size_t joined, bool in_place)
{
    const row_piece end = joined ? all_of(piece.row + joined) : piece;
    const merge_job job = {&unit->state, plan, batch,
                           lane_of(piece.row, min32(piece.first, piece.last)) / LANES,
                           lane_of(end.row, max32(end.first, end.last)) / LANES + 1};
    const draw_target *target = &batch->target;
    draw_target stand_in;
    if (!in_place) {
        for (size_t i = 0; i <= joined; i++)
            KERNEL(copy_to_stand_in)(unit, plan, i ? all_of(piece.row + i) : piece);
        aim_at_stand_in(unit, &job, &stand_in);
        target = &stand_in;
    }
    if (plan->previous_memory) {
        ran(unit, "look-back");
        KERNEL(look_back)(unit, &job, target, piece.row, lane_of(piece.row, piece.first), joined);
        KERNEL(blend_first)(unit, &job);
    }
    if (plan->previous_memory || end.row->ends_run)
        keep_pixel(unit, batch, end.row, end.last);
    merge_whole(unit, &job, target);
    for (size_t i = 0; i <= joined && !in_place; i++)
        KERNEL(copy_from_stand_in)(unit, i ? all_of(piece.row + i) : piece);
}

static void merge_row(htx_unit *unit, const draw_plan *plan, pixel_batch *batch,
                      const listed_row *row)
{
    /* The span's right end may be bare, and then lie past the granules that are drawn. */
    int32_t end = row->x + (int32_t)row->granules * 8;
    bool keeps = plan->previous_memory || row->ends_run;
    if (row->first >= end && keeps)
        keep_pixel(unit, batch, row, row->first);
    if (!row->granules)
        return;
    int32_t first = min32(row->first, end - 1);
    int32_t last = min32(row->last, end - 1);
    int32_t at_once = pixels_at_once(&unit->state, plan, row);
    for (int32_t left = (last - first) * row->direction + 1, count = 0; left > 0; left -= count) {
        count = at_once ? min32(at_once, left) : left;
        row_piece piece = {row, first, first + (count - 1) * row->direction};
        merge_piece(unit, plan, batch, piece, 0, row->in_place && !at_once);
        first += count * row->direction;
    }
    if (row->last >= end && keeps)
        keep_pixel(unit, batch, row, row->last);
}

void KERNEL(merge_one_by_one)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    ran(unit, "one-by-one");
    const listed_row *end = batch->list.rows + batch->list.count;
    for (const listed_row *row = batch->list.rows; row < end; row++) {
        size_t joined = 0;
        while (row + joined + 1 < end && row[joined + 1].joins)
            joined++;
        if (row->at_once)
            merge_piece(unit, plan, batch, all_of(row), joined, row->in_place);
        else
            merge_row(unit, plan, batch, row);
        row += joined;
    }
}
