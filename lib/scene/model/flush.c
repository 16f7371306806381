/* Painting the buckets: their order, and the RDP's state for each face. */
#include "lib/scene/model/stage.h"

#include <string.h>

/* The Bayer matrix holds 4 to 7 on a chessboard's black squares, and 0 to 3 on its white ones. A
 * meshed face has alpha MESH_ALPHA, has the matrix added, and must then reach MESH_THRESHOLD. */
enum { MESH_ALPHA = 4, MESH_THRESHOLD = 8, HALF_ALPHA = 128 };

/* All that the modes and the combiner depend on. */
enum {
    TEXTURED = 1 << 0,
    INDEXED = 1 << 1,
    CUT_OUT = 1 << 2,
    PERSPECTIVE = 1 << 3,
    MIXED = 1 << 4,
    MESHED = 1 << 5,
    SHADED = 1 << 6,
    NOT_SET = 1 << 7
};

static unsigned traits_of(const stage_face *face)
{
    unsigned traits = face_has_shade(face) ? SHADED : 0;
    if (face->mode == HTX_DRAW_SHADOW || face->mode == HTX_DRAW_HALF_TRANSPARENT)
        traits |= MIXED;
    else if (face->mode == HTX_DRAW_MESH)
        traits |= MESHED;
    if (!face->strip.texture)
        return traits;
    unsigned format = face->strip.texture->image.format;
    return traits | TEXTURED | (format == HTX_CI ? INDEXED : 0) | (format != HTX_I ? CUT_OUT : 0) |
           (face->is_sprite ? 0 : PERSPECTIVE);
}

static void emit_state(htx_commands *commands, unsigned traits)
{
    htx_emit_modes(
        commands,
        HTX_MODE_1CYCLE | (traits & INDEXED ? HTX_MODE_TLUT : 0) |
            (traits & PERSPECTIVE ? HTX_MODE_PERSPECTIVE : 0) |
            (traits & MESHED ? HTX_MODE_ALPHA_DITHER_PATTERN : HTX_MODE_ALPHA_DITHER_OFF),
        (traits & (CUT_OUT | MESHED) ? HTX_RENDER_ALPHA_COMPARE : 0) |
            (traits & MIXED ? RENDER_MIX_BY_FOG_ALPHA : 0));
    htx_emit_product(commands, traits & TEXTURED ? TERM_TEXEL : TERM_SHADE,
                     traits & TEXTURED && traits & SHADED ? TERM_SHADE : TERM_NONE,
                     traits & CUT_OUT ? TERM_TEXEL : TERM_PRIM,
                     traits & CUT_OUT && traits & MESHED ? TERM_PRIM : TERM_NONE);
    emit(commands, HTX_OP_SET_BLEND_COLOR, 0, traits & MESHED ? MESH_THRESHOLD : HALF_ALPHA);
}

static void emit_load(htx_commands *commands, const stage_face *face)
{
    const stage_strip *strip = &face->strip;
    const htx_image *image = &strip->texture->image;
    if (image->format == HTX_CI)
        htx_emit_tlut(commands, strip->texture->tlut_address, image->size == HTX_4BIT ? 16 : 256);

    /* The chip loads no 4-bit image, so those go as bytes. */
    htx_tile_setup setup = {.format = image->format,
                            .size = image->size == HTX_4BIT ? HTX_8BIT : image->size,
                            .row_bytes = texture_tmem_row_bytes(image)};
    uint32_t width = image->size == HTX_4BIT ? texture_row_bytes(image) : image->width;
    emit(commands, HTX_OP_SYNC_LOAD, 0, 0);
    emit(commands, HTX_OP_SET_TEXTURE_IMAGE, image_fields(setup.format, setup.size, width),
         image->address);
    htx_emit_tile(commands, LOADING_TILE, &setup);
    emit(commands, HTX_OP_LOAD_TILE, pixel_corner(0, strip->first_row),
         LOADING_TILE << 24 | pixel_corner(width - 1, strip->first_row + strip->rows - 1U));

    setup.size = image->size;
    setup.shift_s = face_spare_bits(face, image->width);
    setup.shift_t = face_spare_bits(face, strip->rows);
    htx_emit_tile(commands, DRAW_TILE, &setup);
    emit(commands, HTX_OP_SET_TILE_SIZE, 0,
         DRAW_TILE << 24 | pixel_corner(image->width - 1, strip->rows - 1U));
}

static bool share_tile(const stage_face *a, const stage_face *b)
{
    return a->strip.texture == b->strip.texture && a->strip.first_row == b->strip.first_row &&
           a->is_sprite == b->is_sprite;
}

/* A counting sort, from the last bucket to the first, that keeps the order within each. */
static void sort_faces(htx_stage *stage)
{
    uint32_t *places = stage->bucket_places, *order = stage->order;
    memset(places, 0, stage->desc.buckets * sizeof *places);
    for (uint32_t i = 0; i < stage->face_count; i++)
        places[stage->faces[i].bucket]++;
    for (uint32_t bucket = stage->desc.buckets, total = 0; bucket--;)
        places[bucket] = total += places[bucket];
    for (uint32_t i = stage->face_count; i--;)
        order[--places[stage->faces[i].bucket]] = i;
}

htx_status htx_stage_flush(htx_stage *stage)
{
    htx_status status = htx_stage_check_begun(stage);
    if (status != HTX_OK)
        return status;
    htx_commands commands;
    commands_begin(&commands, stage->context);
    htx_emit_target(&commands, &stage->screen);
    emit(&commands, HTX_OP_SET_PRIM_COLOR, 0, MESH_ALPHA);
    emit(&commands, HTX_OP_SET_FOG_COLOR, 0, HALF_ALPHA);

    sort_faces(stage);
    unsigned traits = NOT_SET;
    const stage_face *loaded = NULL;
    for (uint32_t i = 0; i < stage->face_count; i++) {
        const stage_face *face = &stage->faces[stage->order[i]];
        if (traits_of(face) != traits) {
            traits = traits_of(face);
            emit_state(&commands, traits);
        }
        if (face->strip.texture && !(loaded && share_tile(face, loaded))) {
            loaded = face;
            emit_load(&commands, face);
        }
        if (!htx_stage_emit_rectangle(stage, &commands, face))
            htx_stage_emit_face(stage, &commands, face);
    }
    stage->face_count = 0;
    return htx_commands_submit(&commands);
}
