/* Drawing for an observer, and the names in reports and errors. */
#include "lib/rdp/combine.h"
#include "lib/rdp/decode.h"

#include <stdio.h>

const char *htx_command_name(uint32_t opcode)
{
    switch (opcode) {
    case HTX_OP_TEXTURE_RECTANGLE: return "TextureRectangle";
    case HTX_OP_TEXTURE_RECTANGLE_FLIP: return "TextureRectangleFlip";
    case HTX_OP_FILL_RECTANGLE: return "FillRectangle";
    case HTX_OP_LOAD_TLUT: return "LoadTLUT";
    case HTX_OP_LOAD_BLOCK: return "LoadBlock";
    case HTX_OP_LOAD_TILE: return "LoadTile";
    default: return "Triangle";
    }
}

static const char *format_name(unsigned format)
{
    static const char names[][5] = {"rgba", "yuv", "ci", "ia", "i"};
    return format <= HTX_I ? names[format] : "?";
}

static void describe_load(const htx_load *load, char text[REPORT_TEXT_SIZE])
{
    static const char kinds[][6] = {"tile", "block", "tlut"};
    (void)snprintf(text, REPORT_TEXT_SIZE, "load %s %s%d", kinds[load->kind],
                   format_name(load->tile->format), 4 << load->tile->size);
}

static void describe_primitive(const htx_state *state, const htx_primitive *primitive,
                               char text[REPORT_TEXT_SIZE])
{
    static const char cycles[][5] = {"1cyc", "2cyc", "copy", "fill"};
    htx_cycle cycle = cycle_type(state);
    const htx_tile *tile = &state->tile[primitive->tile];
    uint32_t inputs = cycle_inputs(combine_cycle_of(state, 1));
    if (cycle == HTX_2CYCLE)
        inputs |= cycle_inputs(combine_cycle_of(state, 0));

    char texture[48] = "";
    if (cycle == HTX_COPY || (cycle != HTX_FILL && inputs & (USES_TEXEL0 | USES_TEXEL1)))
        (void)snprintf(texture, sizeof texture, " %s%d%s%s%s%s", format_name(tile->format),
                       4 << tile->size, has_mode(state, HTX_MODE_TLUT) ? "+tlut" : "",
                       has_mode(state, HTX_MODE_BILERP) ? " bilerp" : "",
                       has_mode(state, HTX_MODE_PERSPECTIVE) ? " persp" : "",
                       has_mode(state, HTX_MODE_LOD) ? " lod" : "");

    char pipeline[48] = "";
    if (cycle < HTX_COPY)
        (void)snprintf(pipeline, sizeof pipeline, " combine=%06x%08x render=%08x",
                       state->combine_words[0], state->combine_words[1], state->render);
    else if (cycle == HTX_COPY && has_render(state, HTX_RENDER_ALPHA_COMPARE))
        (void)snprintf(pipeline, sizeof pipeline, " alpha-compare");

    (void)snprintf(text, REPORT_TEXT_SIZE, "%s %s%s%s to %s%d", cycles[cycle],
                   primitive->rectangle ? "rect" : "tri", texture, pipeline,
                   format_name(state->color_image.format), 4 << state->color_image.size);
}

static void stop_observers_clock(const htx_observer *observer)
{
    if (observer->before_report)
        observer->before_report(observer->user);
}

static void send_report(htx_unit *unit, const char *key, uint64_t pixels, size_t count)
{
    char kernels[REPORT_TEXT_SIZE] = "ref";
    for (size_t i = 0, used = 0; i < unit->kernel_count && used < sizeof kernels; i++)
        used += (size_t)snprintf(kernels + used, sizeof kernels - used, i ? " %s" : "%s",
                                 unit->kernels[i]);
    unit->observer->after_work(unit->observer->user,
                               &(htx_report){key, kernels, pixels, (uint32_t)count});
}

void htx_load_observed(htx_unit *unit, const htx_load *load)
{
    unit->kernel_count = 0;
    unit->backend->load(unit, load);
    stop_observers_clock(unit->observer);
    if (!unit->observer->after_work)
        return;
    char key[REPORT_TEXT_SIZE];
    describe_load(load, key);
    send_report(unit, key, 0, 1);
}

/* Only the reference can tell of a pixel. It draws the pixel's row, and the back end the rows above
 * and below, unless one row sees another. */
static void draw_followed(htx_unit *unit, const htx_primitive *primitive)
{
    const htx_backend_ops *backend = unit->backend;
    bool has_separate_rows = cycle_type(&unit->state) >= HTX_COPY
                                 ? unit->state.color_image.size >= HTX_16BIT
                                 : backend->can_share && backend->can_share(unit);
    if (!has_separate_rows) {
        unit->reference->draw(unit, primitive);
        return;
    }
    const htx_primitive whole = *primitive; /* it may lie in the run */
    int32_t row_y = 4 * unit->observer->y;
    const int32_t borders[] = {whole.top_y, max32(whole.top_y, row_y),
                               min32(whole.end_y, row_y + 4), whole.end_y};
    htx_primitive *part = unit->run.primitives;
    for (size_t i = 0; i < 3; i++) {
        *part = whole;
        part->top_y = borders[i];
        part->end_y = borders[i + 1];
        if (part->top_y >= part->end_y)
            continue;
        if (i == 1 || !backend->draw_run) {
            (i == 1 ? unit->reference : backend)->draw(unit, part);
            continue;
        }
        unit->run.count = 1;
        backend->draw_run(unit, &unit->run);
        unit->run.count = 0;
    }
}

void htx_draw_observed(htx_unit *unit, const htx_primitive *first)
{
    uint64_t before = unit->stats.pixels;
    unit->kernel_count = 0;
    if (is_followed(unit->observer, first))
        draw_followed(unit, first);
    else if (unit->run.count)
        unit->backend->draw_run(unit, &unit->run);
    else
        unit->backend->draw(unit, first);
    stop_observers_clock(unit->observer);
    if (!unit->observer->after_work)
        return;
    char key[REPORT_TEXT_SIZE];
    describe_primitive(&unit->state, first, key);
    send_report(unit, key, unit->stats.pixels - before, unit->run.count ? unit->run.count : 1);
}
