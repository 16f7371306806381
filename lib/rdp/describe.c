/* Names for errors and reports. */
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

void htx_describe_load(const htx_load *load, char text[REPORT_TEXT_SIZE])
{
    static const char kinds[][6] = {"tile", "block", "tlut"};
    (void)snprintf(text, REPORT_TEXT_SIZE, "load %s %s%d", kinds[load->kind],
                   format_name(load->tile->format), 4 << load->tile->size);
}

void htx_describe_primitive(const htx_state *state, const htx_primitive *primitive,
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
