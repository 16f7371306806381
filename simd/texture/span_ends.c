/* The texture unit runs on from one span into the next, so a few lanes at each row's end get their
 * coordinates replaced before they are used. */
#include "simd/texture/sampling.h"

static void set_point(point_planes *points, size_t lane, quad point)
{
    lanes_of(points->s)[lane] = (uint16_t)(point[0] >> 16);
    lanes_of(points->t)[lane] = (uint16_t)(point[1] >> 16);
    lanes_of(points->w)[lane] = (uint16_t)(point[2] >> 16);
}

/* Where the span's pixel would be that comes one clock before the next span's first. Short spans
 * are padded with idle clocks. */
static int32_t last_clock_x(const listed_row *row, int32_t shortest_unpadded)
{
    int32_t steps = (row->span_last - row->origin_x) * row->direction;
    return row->origin_x + max32(steps, shortest_unpadded - 1) * row->direction;
}

/* Whether the pixel is one of this part's, or the next. */
static bool is_seen(const listed_row *row, int32_t x)
{
    return (x - row->first) * row->direction >= 0 && (x - row->last) * row->direction <= 1;
}

static void end_1cycle_span(const listed_row *row, quad ahead, texture_room *room)
{
    int32_t last_x = last_clock_x(row, 9);
    for (int32_t clocks_left = 0; clocks_left <= 2; clocks_left++) {
        int32_t x = last_x + (1 - clocks_left) * row->direction;
        if (!is_seen(row, x))
            continue;
        size_t lane = lane_of(row, x);
        if (clocks_left == 2) {
            int32_t steps = (x - row->origin_x) * row->direction;
            set_point(&room->lod_points[1], lane, row->origin + ahead * (uint32_t)(steps - 1));
            continue;
        }
        quad start = clocks_left ? row->next_origin : row->next_origin + ahead;
        set_point(&room->lod_points[0], lane, start);
        set_point(&room->lod_points[1], lane, start + ahead);
        if (clocks_left == 0)
            set_point(&room->here, lane, row->next_origin);
    }
}

/* Whether a two-cycle span ends in this part, and the next follows with no padding. */
static bool runs_into_next(const listed_row *row)
{
    return row->has_next && row->ends_span && last_clock_x(row, 4) == row->last;
}

/* The second lane after the row is spare. It samples the start of the next span. */
static void end_2cycle_span(const listed_row *row, const primitive_setup *setup, texture_room *room)
{
    size_t lane = lane_of(row, row->last + row->direction);
    size_t spare = lane_of(row, row->last + 2 * row->direction);
    quad below = row->next_origin + setup->point_below;
    set_point(&room->lod_points[0], lane, row->next_origin);
    set_point(&room->lod_points[1], lane, below);
    set_point(&room->lod_points[2], lane, below);

    set_point(&room->here, spare, row->next_origin);
    set_point(&room->lod_points[0], spare, row->next_origin);
    set_point(&room->lod_points[1], spare, row->next_origin + setup->point_ahead);
    set_point(&room->lod_points[2], spare, below);
}

void KERNEL(end_spans)(const draw_plan *plan, const pixel_batch *batch, texture_room *room)
{
    for (const listed_row *row = batch->list.rows; row < batch->list.rows + batch->list.count;
         row++) {
        const primitive_setup *setup = setup_of(batch, row->owner);
        if (plan->two_cycles && runs_into_next(row))
            end_2cycle_span(row, setup, room);
        else if (!plan->two_cycles && row->has_next)
            end_1cycle_span(row, setup->point_ahead, room);
    }
}

void KERNEL(take_spare_texels)(pixel_batch *batch)
{
    for (const listed_row *row = batch->list.rows; row < batch->list.rows + batch->list.count;
         row++) {
        size_t lane = lane_of(row, row->last + row->direction);
        for (unsigned channel = RED; channel <= ALPHA && runs_into_next(row); channel++)
            lanes_of(batch->texels.color[1][channel])[lane] =
                lanes_of(batch->texels.color[0][channel])[lane + (size_t)row->direction];
    }
}
