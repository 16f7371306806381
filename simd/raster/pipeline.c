/* The order of the stages. */
#include "simd/kernels.h"

static void look_ahead(const draw_plan *plan, pixel_batch *batch)
{
    neighbor_planes *next = &batch->neighbors;
    for (unsigned channel = RED; channel <= ALPHA && plan->next_texel; channel++)
        KERNEL(look_ahead)(batch, varying(batch->texels.color[0][channel]), next->texel[channel]);
    if (plan->next_alpha)
        KERNEL(look_ahead)(batch, varying(batch->cover.all), next->coverage);
    if (plan->next_shade_alpha)
        KERNEL(look_ahead)(batch, varying(batch->shade[ALPHA]), next->shade_alpha);
}

static void combine(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    if (plan->looks_ahead) {
        ran(unit, "look-ahead");
        look_ahead(plan, batch);
    }
    if (plan->recurrent) {
        ran(unit, "recurrence");
        KERNEL(follow_recurrence)(unit, plan, batch);
    }
    if (plan->combine[0].computes_color || plan->combine[0].computes_alpha)
        KERNEL(combine)(unit, &plan->combine[0], batch);
    if (plan->next_alpha)
        KERNEL(look_ahead)(batch, plan->combine[0].result[ALPHA], batch->neighbors.alpha);
    if (plan->combine[1].computes_color || plan->combine[1].computes_alpha)
        KERNEL(combine)(unit, &plan->combine[1], batch);
    if (plan->keys) {
        ran(unit, "key");
        KERNEL(key)(&unit->state, plan, batch);
    }
    if (batch->granules.ends_run)
        KERNEL(keep_combined)(unit, plan, batch);
}

void KERNEL(finish_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, bool tested)
{
    if (plan->shade_color || plan->shade_alpha) {
        ran(unit, "shade");
        KERNEL(shade)(plan, batch);
    }
    if (plan->noisy) {
        ran(unit, "noise");
        KERNEL(make_noise)(&unit->state, plan, batch);
    }
    combine(unit, plan, batch);

    const merge_job job = {&unit->state, plan, batch,
                           batch->list.count ? batch->list.first_drawn : 0,
                           batch->granules.drawn_vectors};
    if (plan->blends_first && !plan->previous_memory)
        KERNEL(blend_first)(unit, &job);
    ran(unit, batch->target.converts ? "merge-converted" : plan->merge->name);
    if (batch->list.one_by_one)
        KERNEL(merge_one_by_one)(unit, plan, batch);
    else if (tested)
        plan->merge->after_test[batch->target.deep](&job, &batch->target);
    else
        merge_whole(unit, &job, &batch->target);
}

void KERNEL(run_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch, bool tests_early)
{
    bool spares_alpha =
        plan->spares_alpha && !batch->granules.ends_run && batch->granules.count > SMALL_BATCH;
    if (spares_alpha || batch->has_own_colors) {
        htx_modes modes = plan->modes;
        modes.modes |=
            (spares_alpha ? WITHOUT_ALPHA : 0U) | (batch->has_own_colors ? OWN_COLORS : 0U);
        plan = plan_for(unit, modes);
    }
    ran(unit, "cover");
    KERNEL(cover)(plan, batch, tests_early);
    if (plan->uses_depth) {
        ran(unit, "depth");
        KERNEL(interpolate_depth)(plan, batch);
    }
    if (tests_early) {
        ran(unit, "early-test");
        const merge_job job = {&unit->state, plan, batch, 0, batch->granules.drawn_vectors};
        plan->merge->test[batch->target.deep](&job, &batch->target);
        KERNEL(drop_hidden)(batch);
        if (!batch->granules.vectors)
            return;
    }
    if (batch->has_own_colors)
        KERNEL(spread_own_colors)(batch);
    batch->wide_texels = false;
    if (plan->samples || plan->lod_fraction)
        KERNEL(texture)(unit, plan, batch);
    KERNEL(finish_batch)(unit, plan, batch, tests_early);
}
