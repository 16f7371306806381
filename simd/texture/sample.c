/* Fetching texels from anywhere in a tile: one for a point sample, and for the three-point filter
 * the three that have weight.
 *
 * Each step is a loop of its own. In one loop the processor would sit waiting for the loads. */
#include "simd/texture/texels.h"

INLINE void set_tap(texture_room *room, const tmem_window *window, size_t tap, vec address,
                    bool keeps_address)
{
    room->taps[tap] = index_in(window, address);
    if (keeps_address)
        room->tap_addresses[tap] = address;
}

INLINE tmem_window locate(const htx_unit *unit, const sampling *job, bool bilerp)
{
    texture_room *room = job->room;
    const tile_axis s = axis_of(&job->tile->s);
    const tile_axis t = axis_of(&job->tile->t);
    const tile_layout layout = layout_of(job->tile);
    const tmem_window window = window_of_tile(unit, job->tile, &s, &t, bilerp);
    bool small = job->tile->size < HTX_16BIT;
    size_t end = job->end;

    for (size_t i = job->first; i < end; i++) {
        position column = position_on(&s, room->here.s[i]);
        position row = row_position(&t, room->here.t[i]);
        vec near = address_of(&layout, column.texel[0], row.texel[0]);
        if (!bilerp) {
            set_tap(room, &window, i, near, small);
            continue;
        }
        mask far = weigh_corners(room, i, column.fraction, row.fraction);
        vec own = pick(far, address_of(&layout, column.texel[1], row.texel[1]), near);
        set_tap(room, &window, 3 * i, own, small);
        set_tap(room, &window, 3 * i + 1, address_of(&layout, column.texel[1], row.texel[0]),
                small);
        set_tap(room, &window, 3 * i + 2, address_of(&layout, column.texel[0], row.texel[1]),
                small);
    }
    return window;
}

void KERNEL(look_up_all)(const uint16_t *table, size_t size, vec *values, size_t count)
{
    size_t i = 0;
    for (; i + 3 <= count && size <= SHUFFLED_TABLE; i += 3) {
        vec three[3] = {values[i], values[i + 1], values[i + 2]};
        look_up(table, size, three, 3);
        values[i] = three[0];
        values[i + 1] = three[1];
        values[i + 2] = three[2];
    }
    for (; i < count; i++)
        look_up(table, size, values + i, 1);
}

void KERNEL(fetch_taps)(const uint16_t *table, size_t size, const sampling *job,
                        const tap_filter *filter)
{
    texture_room *room = job->room;
    size_t first = job->first * filter->taps;
    size_t end = job->end * filter->taps;
    if (filter->two_halves) {
        memcpy(room->high_taps + first, room->taps + first, (end - first) * sizeof(vec));
        KERNEL(look_up_all)(table + TMEM_HIGH_HALF, size, room->high_taps + first, end - first);
    }
    KERNEL(look_up_all)(table, size, room->taps + first, end - first);
    if (job->tile->size == HTX_4BIT) {
        for (size_t i = first; i < end; i++)
            room->taps[i] = to_top(room->taps[i], room->tap_addresses[i], HTX_4BIT);
    } else if (job->tile->size == HTX_8BIT) {
        for (size_t i = first; i < end; i++)
            room->taps[i] = to_top(room->taps[i], room->tap_addresses[i], HTX_8BIT);
    }
}

void KERNEL(sample_tmem)(htx_unit *unit, const draw_plan *plan, const sampling *job)
{
    tap_filter filter;
    KERNEL(choose_filter)(unit, job, &filter);
    if (!filter.kernel) {
        ran(unit, "sample-four");
        KERNEL(sample_four)(unit, job);
        return;
    }
    tmem_window window = filter.taps == 3 ? locate(unit, job, true) : locate(unit, job, false);
    KERNEL(fetch_taps)(window.halfwords, window.size, job, &filter);
    KERNEL(filter)(unit, plan, job, &filter);
}
