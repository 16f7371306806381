/* Fetching texels from anywhere in a tile: one for a point sample, and for the three-point filter
 * the three that have weight.
 *
 * Each step is a loop of its own. In one loop the processor would sit waiting for the loads. */
#include "simd/texture/texels.h"

INLINE void set_tap(pixel_batch *batch, const tmem_window *window, size_t tap, vec address,
                    bool keeps_address)
{
    batch->taps[tap] = index_in(window, address);
    if (keeps_address)
        batch->tap_addresses[tap] = address;
}

INLINE tmem_window locate(const htx_unit *unit, pixel_batch *batch, const sampling *job,
                          bool bilerp)
{
    const tile_axis s = axis_of(&job->tile->s);
    const tile_axis t = axis_of(&job->tile->t);
    const tile_layout layout = layout_of(job->tile);
    const tmem_window window = window_of_tile(unit, job->tile, &s, &t, bilerp);
    bool small = job->tile->size < HTX_16BIT;
    size_t end = job->end;

    for (size_t i = job->first; i < end; i++) {
        position column = position_on(&s, batch->here.s[i]);
        position row = row_position(&t, batch->here.t[i]);
        vec near = address_of(&layout, column.texel[0], row.texel[0]);
        if (!bilerp) {
            set_tap(batch, &window, i, near, small);
            continue;
        }
        mask far = weigh_corners(batch, i, column.fraction, row.fraction);
        vec own = pick(far, address_of(&layout, column.texel[1], row.texel[1]), near);
        set_tap(batch, &window, 3 * i, own, small);
        set_tap(batch, &window, 3 * i + 1, address_of(&layout, column.texel[1], row.texel[0]),
                small);
        set_tap(batch, &window, 3 * i + 2, address_of(&layout, column.texel[0], row.texel[1]),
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

void KERNEL(fetch_taps)(const uint16_t *table, size_t size, pixel_batch *batch, const sampling *job,
                        const tap_filter *filter)
{
    size_t first = job->first * filter->taps;
    size_t end = job->end * filter->taps;
    if (filter->two_halves) {
        memcpy(batch->high_taps + first, batch->taps + first, (end - first) * sizeof(vec));
        KERNEL(look_up_all)(table + TMEM_HIGH_HALF, size, batch->high_taps + first, end - first);
    }
    KERNEL(look_up_all)(table, size, batch->taps + first, end - first);
    if (job->tile->size == HTX_4BIT) {
        for (size_t i = first; i < end; i++)
            batch->taps[i] = to_top(batch->taps[i], batch->tap_addresses[i], HTX_4BIT);
    } else if (job->tile->size == HTX_8BIT) {
        for (size_t i = first; i < end; i++)
            batch->taps[i] = to_top(batch->taps[i], batch->tap_addresses[i], HTX_8BIT);
    }
}

void KERNEL(sample)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, const sampling *job)
{
    tap_filter filter;
    KERNEL(choose_filter)(unit, job, &filter);
    if (!filter.kernel) {
        ran(unit, "sample-four");
        KERNEL(sample_four)(unit, batch, job);
        return;
    }
    tmem_window window =
        filter.taps == 3 ? locate(unit, batch, job, true) : locate(unit, batch, job, false);
    KERNEL(fetch_taps)(window.halfwords, window.size, batch, job, &filter);
    KERNEL(filter)(unit, plan, batch, job, &filter);
}
