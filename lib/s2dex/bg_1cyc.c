/* BgRect1Cyc: a scaled background, drawn in strips of as many image rows as TMEM holds.
 *
 * Strips are laid out from the image's Y origin and not from the top of the frame, so that their
 * rounding stays with the image as it scrolls. The image is a ring, as in bg_copy.c. */
#include "lib/s2dex/tiles.h"

/* The microcode takes a row that ends within about a third of a texel of the image's right edge to
 * run off it. */
enum { SEAM_MARGIN_10_5 = 11 };

/* The frame on one axis, cut to the scaled image and then to the scissor. */
typedef struct window {
    int32_t start_10_2, length_10_2;
    int32_t image_10_5; /* the texel at its start */
} window;

/* How image rows are loaded. */
typedef struct loader {
    htx_output *output;
    uint32_t image;
    int32_t rows, row_bytes;
    int32_t skipped_bytes; /* at the start of each row */
    int32_t line_words;    /* of TMEM, for each row */
    int32_t filter_rows;   /* 1 if the filter reads a row beyond the strip */
    int32_t seam_rows;     /* 1 if rows run off the right edge */
} loader;

typedef struct strip {
    int32_t row, rows; /* of the image */
    uint32_t address;
    int32_t first_t_10_5;
    uint32_t height_22_10; /* on the screen, with the fraction left over from the strips above */
} strip;

static int32_t inverse_scale_15_16(uint16_t scale_5_10)
{
    return (reciprocal(wrap16(scale_5_10)) >> 5) + 1;
}

static int32_t scaled_10_5(int32_t length_10_2, uint16_t scale_5_10)
{
    return length_10_2 * scale_5_10 >> 7;
}

/* How much longer the frame is than the scaled image. */
static int32_t overhang_10_2(uint16_t frame_10_2, uint16_t image_10_2, uint16_t scale_5_10)
{
    int64_t scaled = (wide_product(inverse_scale_15_16(scale_5_10), image_10_2) - 1) & ~3;
    return frame_10_2 >= scaled ? wrap16(frame_10_2 - scaled) : 0;
}

static window cut_window(htx_bounds scissor, int32_t frame_10_2, uint16_t frame_length_10_2,
                         uint16_t image_10_5, uint16_t image_length_10_2, uint16_t scale_5_10,
                         bool flipped)
{
    int32_t overhang = overhang_10_2(frame_length_10_2, image_length_10_2, scale_5_10);
    int32_t length = saturate16(wrap16(frame_length_10_2) - overhang);
    int32_t start = flipped ? saturate16(frame_10_2 + overhang) : frame_10_2;
    int32_t before = max32(saturate16(scissor.low_10_2 - start), 0);
    int32_t after = max32(wrap16(start + length - scissor.high_10_2), 0);
    return (window){
        saturate16(start + before), saturate16(saturate16(length - before) - after),
        saturate16(wrap16(image_10_5) + scaled_10_5(flipped ? after : before, scale_5_10))};
}

/* TMEM words for a row of the uncut frame, which may start anywhere in a word. */
static int32_t line_words(const htx_bg *bg, int32_t filter_texels)
{
    int32_t texels_10_5 =
        scaled_10_5(wrap16(bg->frame_w_10_2), bg->scale.w_5_10) + 32 * filter_texels;
    int32_t word_10_5 = 512 >> bg->size;
    return (wrap16(min32(texels_10_5, 8 * bg->image_w_10_2) + word_10_5 - 1) >> (9 - bg->size)) + 1;
}

static int32_t rows_per_strip(const htx_bg *bg, const loader *load)
{
    int32_t tmem_words = (int32_t)words_for_format(bg->format);
    return (int32_t)((int64_t)reciprocal(load->line_words) * tmem_words >> 31) - load->filter_rows;
}

/* Finds the strip that holds the frame's top row, and what is left of it from there. */
static strip first_strip(const htx_bg *bg, int32_t strip_rows, int32_t strip_height_22_10,
                         int32_t top_10_5, uint32_t origin_20_5)
{
    int32_t from_origin = (int32_t)(((uint32_t)top_10_5 - origin_20_5) << 5);
    int32_t top_22_10 = multiply(from_origin, inverse_scale_15_16(bg->scale.h_5_10)) & ~1023;

    /* A division by way of the reciprocal, which may fall one short. */
    int32_t quotient = multiply(top_22_10, reciprocal(strip_height_22_10)) >> 15;
    int32_t index = saturate16(quotient);
    int32_t next = saturate16(quotient + 1);
    if (top_22_10 >= saturate_whole((int64_t)strip_height_22_10 * next))
        index = next;

    int32_t strip_top_22_10 = saturate_whole((int64_t)strip_height_22_10 * index);
    int32_t above_22_10 = saturate_whole((int64_t)top_22_10 - (strip_top_22_10 & ~1023));
    int32_t above_rows_22_10 =
        saturate_whole((int64_t)(above_22_10 >> 10) * wrap16(bg->scale.h_5_10));

    int32_t image_rows = bg->image_h_10_2 / 4;
    int32_t row =
        wrap16(index * strip_rows + (above_rows_22_10 >> 10) + ((int32_t)origin_20_5 >> 5));
    if (row < 0)
        row += image_rows;
    else if (row >= image_rows)
        row -= image_rows;
    return (strip){
        .row = (uint16_t)row,
        .rows = saturate16(strip_rows - wrap16(above_rows_22_10 >> 10)),
        .first_t_10_5 = above_rows_22_10 >> 5 & 31,
        .height_22_10 = (uint32_t)saturate_whole((int64_t)strip_height_22_10 +
                                                 (strip_top_22_10 & 1023) - above_22_10),
    };
}

static uint32_t bytes_in(const loader *load, int32_t rows)
{
    return (uint32_t)rows * (uint32_t)load->row_bytes;
}

static uint32_t row_address(const loader *load, int32_t row)
{
    return load->image + bytes_in(load, row) + (uint32_t)load->skipped_bytes;
}

static uint32_t *put_load_tile(const loader *load, uint32_t *at, int32_t tmem)
{
    return put(at,
               spare_opcode_word(HTX_OP_SET_TILE) | AS_16_BIT |
                   (uint32_t)(uint16_t)load->line_words << 9 | (uint32_t)tmem,
               ON_LOAD_TILE);
}

static uint32_t *put_load(const loader *load, uint32_t *at, uint32_t address, int32_t words,
                          int32_t rows)
{
    at = put(at,
             spare_opcode_word(HTX_OP_SET_TEXTURE_IMAGE) | AS_16_BIT |
                 (uint32_t)(load->row_bytes / 2 - 1),
             address);
    at = put_sync(at, HTX_OP_SYNC_LOAD);
    return put(at, spare_opcode_word(HTX_OP_LOAD_TILE),
               halves((HTX_TILE_LOAD << 8) + words - 1, 4 * rows - 1));
}

/* Loads to a place in the strip. Odd rows lie swapped in TMEM, so a load for one starts a row
 * early, and a later load covers that row again. */
static uint32_t *put_part(const loader *load, uint32_t *at, int32_t strip_row, int32_t word,
                          uint32_t address, int32_t words, int32_t rows)
{
    int32_t early = strip_row & 1;
    int32_t tmem = wrap16((int64_t)(strip_row - early) * load->line_words + word);
    if (tmem < 0) {
        htx_output_fail(load->output, HTX_ERR_COMMAND, "a strip starts outside the image");
        tmem = 0;
    }
    at = put_load_tile(load, put_sync(at, HTX_OP_SYNC_TILE), tmem);
    return put_load(load, at, address - (uint32_t)(early * load->row_bytes), words, rows + early);
}

/* A strip that passes the end of the image is loaded from the bottom up: the rows from the image's
 * top, the two ends of the seam, then the rows before it. */
static uint32_t *put_wrapped_loads(const loader *load, uint32_t *at, const strip *next)
{
    int32_t rest = load->rows - next->row;
    int32_t whole = rest - load->seam_rows;
    int32_t from_top = next->rows + load->filter_rows - rest;
    if (from_top > 0)
        at = put_part(load, at, rest, 0, row_address(load, 0), load->line_words, from_top);
    if (load->seam_rows) {
        int32_t words = saturate16(load->row_bytes - wrap16(load->skipped_bytes)) >> 3;
        at = put_part(load, at, whole, words, load->image, load->line_words - words, 1);
        at =
            put_part(load, at, whole, 0, next->address + bytes_in(load, (uint16_t)whole), words, 1);
    }
    if (whole <= 0)
        return put_load_tile(load, at, 0);
    return put_part(load, at, 0, 0, next->address, load->line_words, whole);
}

static void set_up_tiles(const loader *load, const htx_bg *bg)
{
    uint32_t *at = put_load_tile(load, output_begin(load->output), 0);
    at = put(at,
             spare_opcode_word(HTX_OP_SET_TILE) | texel_type(bg->format, bg->size) |
                 field((uint32_t)load->line_words, 0, 7) << 9,
             field(bg->palette, 0, 8) << 20 | MIRROR_S_AND_T);
    output_end(load->output, put(at, opcode_word(HTX_OP_SET_TILE_SIZE), 0));
}

/* Steps over the strip's rows. The microcode wraps once at most, and not after a load in one piece.
 */
static void move_down(const loader *load, strip *next, bool drawn, bool in_one_piece)
{
    next->row += next->rows;
    next->address += bytes_in(load, next->rows);
    if (next->row >= load->rows && !in_one_piece) {
        next->row -= load->rows;
        next->address = row_address(load, drawn ? (uint16_t)next->row : wrap16(next->row));
    }
}

static void draw_strips(const htx_bg *bg, const loader *load, const window *x, const window *y,
                        int32_t first_s_10_5, uint32_t origin_20_5)
{
    int32_t strip_rows = rows_per_strip(bg, load);
    int32_t strip_height_22_10 = multiply(strip_rows * 1024, inverse_scale_15_16(bg->scale.h_5_10));
    if (strip_rows <= 0 || strip_height_22_10 <= 0) {
        htx_output_fail(load->output, HTX_ERR_COMMAND,
                        "frameW is too wide for TMEM, or scaleH is 32 or more: "
                        "the strips would never end");
        return;
    }
    set_up_tiles(load, bg);

    strip next = first_strip(bg, strip_rows, strip_height_22_10, y->image_10_5, origin_20_5);
    next.address = row_address(load, next.row);
    uint32_t left_edge = (uint32_t)(uint16_t)x->start_10_2 << 12;
    uint32_t right_edge = (uint32_t)saturate16(x->start_10_2 + x->length_10_2) << 12;
    uint32_t top = (uint16_t)(y->start_10_2 >> 2);
    int32_t remaining = y->length_10_2 >> 2;
    while (!load->output->stopped) {
        int32_t height = (int32_t)(next.height_22_10 >> 10);
        bool in_one_piece = false;
        if (height > 0) {
            remaining -= height;
            if (remaining < 0) {
                next.rows += (bg->scale.h_5_10 * wrap16(remaining) >> 10) + 1;
                next.rows = min32(next.rows, strip_rows);
                height += remaining;
            }
            int32_t loaded_rows = next.rows + load->filter_rows;
            in_one_piece = next.row + loaded_rows + load->seam_rows <= load->rows;

            uint32_t *at = output_begin(load->output);
            if (in_one_piece)
                at = put_load(load, at, next.address, load->line_words, loaded_rows);
            else
                at = put_wrapped_loads(load, at, &next);
            uint32_t bottom = top + (uint32_t)height;
            at = put_sync(at, HTX_OP_SYNC_PIPE);
            at = put(at, with_top_byte(HTX_OP_TEXTURE_RECTANGLE, right_edge | 4 * bottom),
                     left_edge | 4 * top);
            at = put(at, halves(first_s_10_5, next.first_t_10_5),
                     halves(bg->scale.w_5_10, bg->scale.h_5_10));
            output_end(load->output, at);
            if (remaining <= 0)
                return;
            top = bottom;
        }
        move_down(load, &next, height > 0, in_one_piece);
        next.rows = strip_rows;
        next.first_t_10_5 = 0;
        next.height_22_10 = (next.height_22_10 & 1023) + (uint32_t)strip_height_22_10;
    }
}

/* With any of these the microcode would run away or emit commands of another kind. */
static const char *fault_in(const htx_bg *bg, const window *y)
{
    if (bg->format > HTX_I || bg->size > HTX_32BIT)
        return "imageFmt is over 4 or imageSiz is over 3";
    if (bg->image_w_10_2 < 64 >> bg->size || bg->image_w_10_2 >= 4096)
        return "imageW is under 8 bytes, or 1024 texels or more";
    if (bg->image_h_10_2 == 0 || bg->image_h_10_2 >= 4096)
        return "imageH is 0, or 1024 texels or more";
    if (y->length_10_2 < 0)
        return "the frame has no row inside the scissor, and the microcode would draw 65,536";
    return NULL;
}

void htx_s2dex_bg_1cyc(htx_s2dex *s2dex, const htx_bg *bg, uint32_t image)
{
    bool flipped = bg->flip & HTX_FLIP_S;
    window x = cut_window(s2dex->gbi->scissor_x, bg->frame_x_10_2, bg->frame_w_10_2,
                          bg->image_x_10_5, bg->image_w_10_2, bg->scale.w_5_10, flipped);
    window y = cut_window(s2dex->gbi->scissor_y, bg->frame_y_10_2, bg->frame_h_10_2,
                          bg->image_y_10_5, bg->image_h_10_2, bg->scale.h_5_10, false);
    const char *fault = fault_in(bg, &y);
    if (fault) {
        htx_output_fail(&s2dex->gbi->output, HTX_ERR_COMMAND, "%s", fault);
        return;
    }

    /* Bring the first texel into the image. The origin moves with it. */
    int32_t width_10_5 = 8 * bg->image_w_10_2;
    int32_t height_10_5 = 8 * bg->image_h_10_2;
    int32_t rows_on = max32(x.image_10_5, 0) / width_10_5;
    int32_t images_on = max32(y.image_10_5 + 32 * rows_on, 0) / height_10_5;
    int32_t shift_10_5 = 32 * rows_on - images_on * height_10_5;
    x.image_10_5 -= rows_on * width_10_5;
    y.image_10_5 += shift_10_5;

    /* Loads start on a whole TMEM word, and S starts part of the way into it. */
    int word_shift = 9 - bg->size;
    int32_t into_word_10_5 = x.image_10_5 & ((1 << word_shift) - 1);
    int32_t span_10_5 = saturate16(scaled_10_5(x.length_10_2, bg->scale.w_5_10));
    loader load = {
        .output = &s2dex->gbi->output,
        .image = image,
        .rows = bg->image_h_10_2 / 4,
        .row_bytes = 8 * (width_10_5 >> word_shift),
        .skipped_bytes = (uint16_t)(8 * (x.image_10_5 >> word_shift)),
        .filter_rows = (s2dex->render_mode & HTX_OBJRM_BILERP) != 0,
        .seam_rows = x.image_10_5 + span_10_5 + SEAM_MARGIN_10_5 >= width_10_5,
    };
    load.line_words = line_words(bg, load.filter_rows);
    draw_strips(bg, &load, &x, &y, flipped ? -(into_word_10_5 + span_10_5) : into_word_10_5,
                (uint32_t)bg->scale.image_y_origin_20_5 + (uint32_t)shift_10_5);
}
