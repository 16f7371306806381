#include "simd/pixel/look_back.h"
#include "simd/pixel/formats.h"

void KERNEL(look_back)(const htx_unit *unit, const merge_job *job, const draw_target *target,
                       const listed_row *row, size_t first, size_t joined)
{
    pixel_batch *batch = job->batch;
    plane *own = batch->neighbors.own_memory;
    plane *before = batch->neighbors.memory;
    const bool reads_coverage = has_render(job->state, HTX_RENDER_IMAGE_READ);
    for (size_t i = job->first; i < job->end; i++) {
        uint32_t offsets[GRANULES];
        offsets_of(batch, i, offsets);
        found_memory found = {
            colors_in(read_any_pixels(target, offsets, target->deep), target->deep, reads_coverage),
            job->plan->reads_depth ? slope_log2_in(read_any_depths(target, offsets)) : splat(15)};
        pack_memory(found, &own[0][i], &own[1][i]);
    }
    for (size_t i = job->first; i < job->end; i++) {
#pragma GCC unroll 2
        for (size_t n = 0; n < 2; n++)
            before[n][i] = neighbors_in(batch, own[n], i, -1);
    }

    const htx_color *left = &unit->leftovers.memory;
    vec kept[2];
    pack_memory(
        (found_memory){{splat(left->r), splat(left->g), splat(left->b), splat(left->a >> 5)},
                       splat(unit->leftovers.memory_slope_log2)},
        &kept[0], &kept[1]);
    lanes_of(before[0])[first] = kept[0][0];
    lanes_of(before[1])[first] = kept[1][0];
    for (const listed_row *end = row + joined; row < end; row++) {
        size_t from = lane_of(row, row->last);
        size_t to = lane_of(row + 1, row[1].first);
        lanes_of(before[0])[to] = lanes_of(own[0])[from];
        lanes_of(before[1])[to] = lanes_of(own[1])[from];
    }
}
