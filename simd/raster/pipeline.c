/* The order of the stages, and what a batch leaves behind in the chip. */
#include "simd/kernels.h"

static void keep_combined(htx_unit *unit, const draw_plan *plan, const pixel_batch *batch)
{
    const operand *result = plan->combine[!plan->two_cycles].result;
    size_t lane = batch->last_combined_lane;
    unit->leftovers.combined =
        (htx_color){lane_in(result[RED], lane) & 511, lane_in(result[GREEN], lane) & 511,
                    lane_in(result[BLUE], lane) & 511, lane_in(result[ALPHA], lane) & 511};
}

/* Before the batch is written. */
static void keep_memory(htx_unit *unit, const pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    int32_t x = batch->last_x;
    unit->last_pixel =
        (htx_last_pixel){batch->primitive->number, batch->last_y, site_of(state, x, batch->last_y),
                         unit->shares_images && x >= (int32_t)state->color_image.width};
    if (!unit->last_pixel.unread)
        unit->reference->read_leftovers(unit, &unit->last_pixel.site);
}

static void look_ahead(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    ran(unit, "look-ahead");
    for (unsigned channel = RED; channel <= ALPHA && plan->next_texel; channel++)
        KERNEL(look_ahead)(batch, varying(batch->texel[0][channel]), batch->next_texel[channel]);
    if (plan->next_alpha) {
        KERNEL(look_ahead)(batch, plan->combine[0].result[ALPHA], batch->next_alpha);
        KERNEL(look_ahead)(batch, varying(batch->coverage), batch->next_coverage);
    }
    if (plan->next_shade_alpha)
        KERNEL(look_ahead)(batch, varying(batch->shade[ALPHA]), batch->next_shade_alpha);
}

static void color_pixels(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    if (plan->shade_color || plan->shade_alpha) {
        ran(unit, "shade");
        KERNEL(shade)(plan, batch);
    }
    if (plan->noisy) {
        ran(unit, "noise");
        KERNEL(make_noise)(&unit->state, plan, batch);
    }
    batch->wide_texels = false;
    if (!batch->upright && (plan->samples || plan->lod_fraction))
        KERNEL(texture)(unit, plan, batch);
    if (plan->combine[0].step_count)
        KERNEL(combine)(unit, &plan->combine[0], batch);
    if (plan->looks_ahead)
        look_ahead(unit, plan, batch);
    if (plan->combine[1].step_count)
        KERNEL(combine)(unit, &plan->combine[1], batch);
    if (plan->keys) {
        ran(unit, "key");
        KERNEL(key)(&unit->state, plan, batch);
    }
}

void KERNEL(run_batch)(htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    if (!batch->upright) {
        ran(unit, "cover");
        KERNEL(cover)(plan, batch);
    }
    if (plan->uses_depth) {
        ran(unit, "depth");
        KERNEL(interpolate_depth)(batch);
    }
    if (plan->culls && !batch->upright && !batch->staged) {
        ran(unit, "cull");
        KERNEL(cull)(batch);
    }
    color_pixels(unit, plan, batch);

    if (batch->staged) {
        ran(unit, "staging");
        KERNEL(stage_in)(unit, plan, batch);
    }
    if (plan->previous_memory) {
        ran(unit, "look-back");
        KERNEL(look_back)(unit, plan, batch);
    }
    if (plan->blends_first)
        KERNEL(blend_first)(unit, plan, batch);
    if (!batch->has_following) {
        keep_combined(unit, plan, batch);
        keep_memory(unit, batch);
    }

    ran(unit, plan->merge->name);
    plan->merge->run[batch->deep](&unit->state, plan, batch);
    if (batch->staged)
        KERNEL(stage_out)(unit, batch);
}
