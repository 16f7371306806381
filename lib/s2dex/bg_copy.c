/* BgRectCopy: the frame is drawn in strips of as many rows as TMEM holds.
 *
 * The image is one long ring of texels. A row that runs off the right edge goes on in the next one,
 * and the last row goes on in the first: that row, the seam, takes two loads. */
#include "lib/s2dex/tiles.h"

enum { SEAM_TILE = 6 << 24, COPY_STEPS = 0x10000400 };

/* The frame on one axis, cut to the scissor. */
typedef struct window {
    int32_t start_10_2, length_10_2;
    int32_t image_10_2; /* the texel at its start, not yet saturated */
    int32_t cut_after_10_2;
} window;

typedef struct copier {
    htx_output *output;
    const htx_bg *bg;
    bool by_tile;
    uint32_t image_word, load_word, load_width; /* parts of the commands, the same in each strip */
    uint32_t left_edge, right_edge, first_texel;
    uint32_t address; /* of the next row */
    int32_t y_10_2;
} copier;

static window cut_window(htx_bounds scissor, int32_t frame_10_2, uint16_t length_10_2,
                         uint16_t image_10_5)
{
    int32_t before = -min32(saturate16(frame_10_2 - scissor.low_10_2), 0);
    int32_t after = max32(wrap16(frame_10_2 + length_10_2 - scissor.high_10_2), 0);
    return (window){saturate16(frame_10_2 + before), wrap16(length_10_2 - before - after),
                    (wrap16(image_10_5) >> 5) * 4 + before, after};
}

static uint32_t *put_rows(copier *copy, uint32_t *at, int32_t last_row_10_2)
{
    at = put_sync(at, HTX_OP_SYNC_PIPE);
    at = put(at,
             spare_opcode_word(HTX_OP_TEXTURE_RECTANGLE) | copy->right_edge |
                 (uint32_t)last_row_10_2,
             copy->left_edge | (uint32_t)copy->y_10_2);
    return put(at, copy->first_texel, COPY_STEPS);
}

static void draw_strips(copier *copy, int32_t height_10_2)
{
    const htx_bg *bg = copy->bg;
    while (height_10_2 > 0 && !copy->output->stopped) {
        /* A whole strip is described by the structure, and only a shorter one is worked out. */
        int32_t strip_10_2 = min32(height_10_2, bg->copy.h);
        uint32_t bytes = copy->by_tile ? halves(bg->copy.size, bg->copy.load_sh) : bg->copy.size;
        uint32_t extent = copy->load_width | bg->copy.load_th;
        if (strip_10_2 < bg->copy.h) {
            bytes += (uint32_t)(bg->copy.size_w * wrap16(strip_10_2 - bg->copy.h));
            extent = copy->by_tile ? copy->load_width | (uint32_t)(strip_10_2 - 1)
                                   : ((bytes - 2) | HTX_TILE_LOAD << 13) << 11 | bg->copy.load_th;
        }

        uint32_t *at = put_sync(output_begin(copy->output), HTX_OP_SYNC_LOAD);
        at = put(at, copy->image_word, copy->address);
        at = put(at, copy->load_word, extent);
        output_end(copy->output, put_rows(copy, at, copy->y_10_2 + strip_10_2 - 1));
        copy->address += bytes;
        copy->y_10_2 += strip_10_2;
        height_10_2 -= strip_10_2;
    }
}

static uint32_t *put_seam_part(const copier *copy, uint32_t *at, uint32_t address, uint32_t tmem,
                               uint32_t words)
{
    at = put(at, copy->image_word, address);
    at = put(at, opcode_word(HTX_OP_SET_TILE) | AS_16_BIT | (uint16_t)tmem, SEAM_TILE);
    return put(at, opcode_word(HTX_OP_LOAD_BLOCK), SEAM_TILE | (4 * words - 1) << 12);
}

static void draw_seam(copier *copy, uint32_t image, uint32_t skipped_words)
{
    uint32_t last_row_words = copy->bg->copy.size_w / 2U - skipped_words;
    uint32_t *at = put_sync(output_begin(copy->output), HTX_OP_SYNC_LOAD);
    at = put_seam_part(copy, at, copy->address, 0, last_row_words);
    at = put_sync(at, HTX_OP_SYNC_PIPE);
    at = put_seam_part(copy, at, image, last_row_words, skipped_words);
    output_end(copy->output, put_rows(copy, at, copy->y_10_2));
    copy->y_10_2 += 4;
}

static void set_up_tiles(htx_output *output, const htx_bg *bg)
{
    uint32_t line_bits = (uint32_t)bg->copy.w << 9;
    uint32_t load_line_mask = (uint32_t)sign_extend(bg->load >> 8U, 8);
    uint32_t *at = output_begin(output);
    at = put(at, opcode_word(HTX_OP_SET_TILE) | AS_16_BIT | (line_bits & load_line_mask),
             ON_LOAD_TILE);
    at = put(at, opcode_word(HTX_OP_SET_TILE_SIZE), 0);
    at = put(at, with_top_byte(HTX_OP_SET_TILE, texel_type(bg->format, bg->size) | line_bits),
             field(bg->palette, 0, 8) << 20 | MIRROR_S_AND_T);
    output_end(output, at);
}

/* With any of these the microcode would loop for ever or emit commands of another kind. */
static const char *fault_in(const htx_bg *bg, const window *x)
{
    if (bg->size > HTX_32BIT)
        return "imageSiz is over 3";
    if (!is_load(bg->load))
        return "imageLoad is neither LoadBlock nor LoadTile";
    if (bg->copy.h == 0 || bg->copy.size_w == 0)
        return "tmemH or tmemSizeW is 0: the structure needs guS2DInitBg";
    if (x->start_10_2 + x->length_10_2 > 0x1000)
        return "frameX + frameW overflows";
    return NULL;
}

void htx_s2dex_bg_copy(htx_s2dex *s2dex, const htx_bg *bg, uint32_t image)
{
    window x =
        cut_window(s2dex->gbi->scissor_x, bg->frame_x_10_2, bg->frame_w_10_2, bg->image_x_10_5);
    window y =
        cut_window(s2dex->gbi->scissor_y, bg->frame_y_10_2, bg->frame_h_10_2, bg->image_y_10_5);
    if (x.length_10_2 <= 0 || y.length_10_2 <= 0)
        return;
    const char *fault = fault_in(bg, &x);
    if (fault) {
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_COMMAND, "%s", fault);
        return;
    }
    set_up_tiles(&s2dex->gbi->output, bg);

    /* A flipped frame should move by the right cut in place of the left one. It moves by both. */
    bool flipped = field(bg->flip, 0, 8);
    uint32_t column_10_2 =
        (uint16_t)saturate16(saturate16(x.image_10_2) + (flipped ? x.cut_after_10_2 : 0));
    int32_t wrapped_10_2 = wrap16(y.image_10_2 - bg->image_h_10_2);
    int32_t row = (wrapped_10_2 >= 0 ? wrapped_10_2 : saturate16(y.image_10_2)) >> 2;

    /* Loads start on a whole TMEM word, and S starts part of the way into it. */
    uint32_t skipped_half_words = column_10_2 << bg->size >> 5;
    int32_t into_word_10_2 = (int32_t)(column_10_2 & (63U >> bg->size));
    int32_t loaded_10_2 = wrap16(into_word_10_2 + x.length_10_2);
    bool by_tile = bit(bg->load, 7);
    uint32_t last_loaded =
        by_tile ? 4 * ((uint32_t)(uint16_t)loaded_10_2 << bg->size >> 4) - 1 : bg->copy.load_sh;

    copier copy = {
        .output = &s2dex->gbi->output,
        .bg = bg,
        .by_tile = by_tile,
        .image_word =
            opcode_word(HTX_OP_SET_TEXTURE_IMAGE) | AS_16_BIT | (2U * bg->copy.size_w - 1),
        .load_word = (uint32_t)bg->load << 24,
        .load_width = (last_loaded | HTX_TILE_LOAD << 12) << 12,
        .left_edge = (uint32_t)x.start_10_2 << 12,
        .right_edge = (uint32_t)(x.start_10_2 + x.length_10_2 - 1) << 12,
        .first_texel = halves(8 * (flipped ? 1 - loaded_10_2 : into_word_10_2), 0),
        .address = image + ((uint32_t)row * bg->copy.size_w + skipped_half_words) / 2 * 8,
        .y_10_2 = y.start_10_2,
    };

    int32_t to_image_end_10_2 = 4 * (bg->image_h_10_2 / 4 - row);
    if (to_image_end_10_2 <= 0)
        return;
    int32_t seam_10_2 = skipped_half_words ? 4 : 0;
    int32_t above_10_2 = min32(to_image_end_10_2 - seam_10_2, y.length_10_2);
    draw_strips(&copy, above_10_2);
    if (above_10_2 == y.length_10_2)
        return;
    if (seam_10_2)
        draw_seam(&copy, image, skipped_half_words / 2);
    copy.address = image + skipped_half_words / 2 * 8;
    draw_strips(&copy, y.length_10_2 - above_10_2 - seam_10_2);
}
