/* The sprite table. A sprite is drawn in strips of as many rows of tiles as TMEM holds. */
#include "lib/scene/arithmetic.h"
#include "lib/scene/ds/ds.h"

enum { MODE_NORMAL, MODE_BLENDED, MODE_WINDOW, MODE_BITMAP };
enum { SHAPE_SQUARE, SHAPE_WIDE, SHAPE_TALL, SHAPE_UNDEFINED };

enum {
    /* The RDP cannot leave out what lies beyond a texture, but it can clamp to a transparent frame:
     * this many bytes on each side, and a row above and below. */
    FRAME_BYTES = 4,
    /* An affine strip is drawn in bands, which follow its outline. No matrix takes S or T past the
     * RDP's 1024 texels within so few rows. */
    BAND_ROWS = 8
};

typedef struct sprite {
    unsigned index, mode, shape, palette;
    bool is_8bit, flip_x, flip_y;
    const uint16_t *matrix; /* its terms are four halfwords apart. NULL if not affine */
    int32_t width, height;  /* of the picture */
    ds_box box;             /* on the screen */
    size_t tile_bytes, first_tile_at, tile_row_step;
} sprite;

/* False if the sprite is off, or wholly beside the screen. */
static bool read_sprite(const ds_painter *painter, unsigned index, sprite *out)
{
    static const uint8_t long_sides[] = {16, 32, 32, 64}, short_sides[] = {8, 8, 16, 32};
    const htx_ds_sprites *sprites = &painter->scene->sprites;
    const uint16_t *attribute = sprites->oam + (size_t)4 * index;
    bool is_affine = attribute[0] & HTX_DS_ATTR0_AFFINE;
    if (!is_affine && attribute[0] & HTX_DS_ATTR0_DISABLED)
        return false;

    *out = (sprite){.index = index,
                    .mode = attribute[0] >> 10 & 3U,
                    .shape = attribute[0] >> 14,
                    .palette = attribute[2] >> HTX_DS_ATTR2_PALETTE_SHIFT,
                    .is_8bit = attribute[0] & HTX_DS_ATTR0_8BIT,
                    .flip_x = attribute[1] & HTX_DS_ATTR1_FLIP_X,
                    .flip_y = attribute[1] & HTX_DS_ATTR1_FLIP_Y};
    if (is_affine)
        out->matrix =
            sprites->oam + (size_t)16 * (attribute[1] >> HTX_DS_ATTR1_MATRIX_SHIFT & 31) + 3;

    unsigned size = attribute[1] >> HTX_DS_ATTR1_SIZE_SHIFT;
    out->width = out->height = 8 << size;
    if (out->shape != SHAPE_SQUARE) {
        out->width = (out->shape == SHAPE_WIDE ? long_sides : short_sides)[size];
        out->height = (out->shape == SHAPE_WIDE ? short_sides : long_sides)[size];
    }

    size_t tile = attribute[2] & 1023U;
    out->tile_bytes = out->is_8bit ? 64 : 32;
    if (sprites->is_2d) {
        out->first_tile_at = tile * 32;
        out->tile_row_step = 1024;
    } else {
        out->first_tile_at = tile * 32 << sprites->tile_shift;
        out->tile_row_step = (size_t)out->width / 8 * out->tile_bytes;
    }

    int32_t scale = attribute[0] & HTX_DS_ATTR0_DOUBLE_SIZE ? 2 : 1;
    int32_t x = attribute[1] & 511, y = attribute[0] & 255;
    if (x >= HTX_DS_WIDTH_MAX) /* it wraps, and no sprite is wide enough to show at both sides */
        x -= 512;
    out->box = (ds_box){x, y, x + out->width * scale, y + out->height * scale};
    return out->mode != MODE_WINDOW && x < painter->width && out->box.right > 0 &&
           (y < painter->height || out->box.bottom > 256);
}

htx_status htx_ds_check_sprites(const ds_painter *painter)
{
    const htx_ds_sprites *sprites = &painter->scene->sprites;
    htx_error *error = htx_error_of(painter->commands.context);
    if (sprites->tile_shift > 3)
        return htx_fail(error, HTX_ERR_ARGUMENT, "sprites: tile_shift %u is above 3",
                        sprites->tile_shift);
    if (sprites->opacity > 16)
        return htx_fail(error, HTX_ERR_ARGUMENT, "sprites: opacity %u is above 16",
                        sprites->opacity);
    for (unsigned i = 0; i < HTX_DS_SPRITES; i++) {
        sprite shown;
        if (!read_sprite(painter, i, &shown))
            continue;
        if (shown.shape == SHAPE_UNDEFINED)
            return htx_fail(error, HTX_ERR_ARGUMENT, "sprite %u: there is no shape 3", i);
        if (shown.mode == MODE_BITMAP)
            return htx_fail(error, HTX_ERR_ARGUMENT, "sprite %u: bitmap mode is not supported", i);
        size_t end = shown.first_tile_at + (size_t)(shown.height / 8 - 1) * shown.tile_row_step +
                     (size_t)shown.width / 8 * shown.tile_bytes;
        if (end > sprites->tiles.size)
            return htx_fail(error, HTX_ERR_ARGUMENT,
                            "sprite %u: its tiles end at byte %zu, and there are %zu", i, end,
                            sprites->tiles.size);
    }
    return HTX_OK;
}

/* Some rows of a sprite's picture, and where TMEM has them. */
typedef struct strip {
    int32_t first_row, rows;
    uint32_t row_bytes;
    uint32_t margin_bytes, margin_rows; /* before the picture */
} strip;

static void load_strip(ds_painter *painter, const sprite *shown, const strip *part, uint32_t number)
{
    uint8_t texels[DS_BLOCK];
    uint32_t size = (part->margin_rows + (uint32_t)part->rows + !!shown->matrix) * part->row_bytes;
    memset(texels, 0, size);
    for (int32_t row = 0; row < part->rows; row += 8) {
        const uint8_t *tile = (const uint8_t *)painter->scene->sprites.tiles.bytes +
                              shown->first_tile_at +
                              (size_t)(part->first_row + row) / 8 * shown->tile_row_step;
        for (size_t i = 0; i < (size_t)shown->width / 8; i++)
            ds_place_tile(texels + (part->margin_rows + (size_t)row) * part->row_bytes,
                          part->row_bytes, part->margin_bytes + i * shown->tile_bytes / 8,
                          tile + i * shown->tile_bytes, shown->is_8bit);
    }
    htx_ds_load_block(painter,
                      DS_WORK_SPRITES + (shown->index * DS_SPRITE_BLOCKS + number) * DS_BLOCK,
                      texels, size);
    emit(&painter->commands, HTX_OP_SET_TILE_SIZE, 0,
         DRAW_TILE << 24 |
             pixel_corner((part->row_bytes << !shown->is_8bit) - 1, size / part->row_bytes - 1));
}

static void paint_upright(ds_painter *painter, const sprite *shown, const strip *part, ds_box box)
{
    box.top += shown->flip_y ? shown->height - part->first_row - part->rows : part->first_row;
    box.bottom = box.top + part->rows;
    ds_emit_rectangle(painter, box, shown->flip_x ? shown->width : 0,
                      shown->flip_y ? part->rows - 1 : 0, shown->flip_y ? -1 : 1);
}

/* S or T within a strip, in 8.8 bits, as a function of the screen's pixel. */
typedef struct axis {
    int32_t origin, dx, dy;
    int32_t extent; /* values from 0 up to this, not included, are in the strip */
    int32_t margin; /* the texels before the strip in TMEM */
} axis;

static int32_t floor_divide(int32_t a, int32_t b)
{
    return a / b - (a % b < 0);
}

/* Narrows the band to the columns where the axis may be within the strip. */
static void narrow(const axis *along, ds_box *band)
{
    int32_t at_top = along->origin + along->dy * band->top;
    int32_t at_bottom = along->origin + along->dy * (band->bottom - 1);
    /* The bounds on dx * x. */
    int32_t low = -max32(at_top, at_bottom), high = along->extent - 1 - min32(at_top, at_bottom);
    if (along->dx) {
        int32_t step = max32(along->dx, -along->dx);
        band->left = max32(band->left, -floor_divide(along->dx > 0 ? -low : high, step));
        band->right = min32(band->right, floor_divide(along->dx > 0 ? high : -low, step) + 1);
    } else if (low > 0 || high < 0) {
        band->right = band->left;
    }
}

static int32_t start_of(const axis *along, const ds_box *band)
{
    return along->origin + along->dx * band->left + along->dy * band->top + along->margin * 256;
}

/* A triangle command with upright edges is a rectangle with a full matrix. */
static void emit_band(ds_painter *painter, const ds_box *band, const axis *s, const axis *t)
{
    enum { MAJOR_ON_LEFT = 1 << 23, FROM_8_8 = 1 << 13 /* to s10.21 */ };
    uint32_t *words = commands_reserve(&painter->commands, EDGE_WORDS + ATTRIBUTE_WORDS);
    words[0] = opcode_word(HTX_OP_TRIANGLE | HTX_TRIANGLE_TEXTURE) | MAJOR_ON_LEFT |
               DRAW_TILE << 16 | (uint32_t)band->bottom * 4;
    words[1] = halves(band->bottom * 4, band->top * 4);
    words[2] = words[6] = halves(band->right, 0);
    words[4] = halves(band->left, 0);
    words[3] = words[5] = words[7] = 0;
    words += EDGE_WORDS;
    put_coefficients(words + AT_START,
                     (four_s15_16){start_of(s, band), start_of(t, band)} * FROM_8_8);
    put_coefficients(words + AT_DX, (four_s15_16){s->dx, t->dx} * FROM_8_8);
    put_coefficients(words + AT_DE, (four_s15_16){s->dy, t->dy} * FROM_8_8);
    put_coefficients(words + AT_DY, (four_s15_16){s->dy, t->dy} * FROM_8_8);
}

static void paint_affine(ds_painter *painter, const sprite *shown, const strip *part, ds_box box)
{
    int32_t center_x = (box.left + box.right) / 2, center_y = (box.top + box.bottom) / 2;
    axis s = {.dx = (int16_t)shown->matrix[0],
              .dy = (int16_t)shown->matrix[4],
              .extent = shown->width * 256,
              .margin = (int32_t)part->margin_bytes << !shown->is_8bit};
    axis t = {.dx = (int16_t)shown->matrix[8],
              .dy = (int16_t)shown->matrix[12],
              .extent = part->rows * 256,
              .margin = (int32_t)part->margin_rows};
    s.origin = shown->width * 128 - s.dx * center_x - s.dy * center_y;
    t.origin = shown->height * 128 - part->first_row * 256 - t.dx * center_x - t.dy * center_y;

    if (!ds_clip(painter, &box))
        return;
    for (int32_t top = box.top; top < box.bottom; top += BAND_ROWS) {
        ds_box band = {box.left, top, box.right, min32(top + BAND_ROWS, box.bottom)};
        narrow(&s, &band);
        narrow(&t, &band);
        if (band.left < band.right)
            emit_band(painter, &band, &s, &t);
    }
}

static void paint_sprite(ds_painter *painter, const sprite *shown)
{
    bool is_blended = shown->mode == MODE_BLENDED && painter->scene->sprites.opacity < 16;
    ds_mode opaque_mode = shown->matrix ? DS_MODE_SAMPLE : DS_MODE_COPY;
    htx_ds_set_mode(painter, is_blended ? DS_MODE_BLEND : opaque_mode, true, shown->is_8bit);

    /* Two rows above a framed picture keep its even rows even. */
    strip part = {.margin_bytes = shown->matrix ? FRAME_BYTES : 0,
                  .margin_rows = shown->matrix ? 2 : 0};
    part.row_bytes =
        (((uint32_t)shown->width >> !shown->is_8bit) + 2 * part.margin_bytes + 7) & ~7U;
    htx_emit_tile(
        &painter->commands, DRAW_TILE,
        &(htx_tile_setup){.format = HTX_CI,
                          .size = shown->is_8bit ? HTX_8BIT : HTX_4BIT,
                          .row_bytes = part.row_bytes,
                          .palette = shown->is_8bit ? 0 : shown->palette,
                          .mirror_log2 =
                              shown->matrix ? 0 : (uint32_t)__builtin_ctz((unsigned)shown->width)});

    int32_t rows_max = (int32_t)(DS_BLOCK / part.row_bytes - (shown->matrix ? 3 : 0)) & ~7;
    for (uint32_t number = 0; part.first_row < shown->height; number++) {
        part.rows = min32(rows_max, shown->height - part.first_row);
        load_strip(painter, shown, &part, number);
        /* Y wraps at 256: what passes that comes in at the top. */
        for (ds_box box = shown->box; box.bottom > 0; box.top -= 256, box.bottom -= 256)
            (shown->matrix ? paint_affine : paint_upright)(painter, shown, &part, box);
        part.first_row += part.rows;
    }
}

void htx_ds_paint_sprites(ds_painter *painter, unsigned priority)
{
    const uint16_t *oam = painter->scene->sprites.oam;
    for (unsigned i = HTX_DS_SPRITES; i--;) {
        sprite shown;
        if ((oam[4 * i + 2] >> HTX_DS_ATTR2_PRIORITY_SHIFT & 3U) == priority &&
            read_sprite(painter, i, &shown))
            paint_sprite(painter, &shown);
    }
}

void htx_ds_clear_oam(uint16_t oam[HTX_DS_OAM_LENGTH])
{
    memset(oam, 0, HTX_DS_OAM_LENGTH * sizeof *oam);
    for (size_t i = 0; i < HTX_DS_SPRITES; i++)
        oam[4 * i] = HTX_DS_ATTR0_DISABLED;
    for (size_t i = 0; i < HTX_DS_MATRICES; i++)
        oam[16 * i + 3] = oam[16 * i + 15] = 256;
}

htx_status htx_ds_set_matrix(uint16_t oam[HTX_DS_OAM_LENGTH], unsigned matrix, float angle,
                             float scale)
{
    if (matrix >= HTX_DS_MATRICES || !is_tame(angle))
        return HTX_ERR_ARGUMENT;
    /* The matrix goes from the screen to the picture: it is the inverse of what is seen. */
    turn by = turn_of(angle);
    double cosine = by.cosine * 256 / scale, sine = by.sine * 256 / scale;
    if (!(__builtin_fabs(cosine) <= INT16_MAX && __builtin_fabs(sine) <= INT16_MAX))
        return HTX_ERR_ARGUMENT;
    oam[16 * matrix + 3] = oam[16 * matrix + 15] = (uint16_t)nearest_integer(cosine);
    oam[16 * matrix + 7] = (uint16_t)nearest_integer(sine);
    oam[16 * matrix + 11] = (uint16_t)nearest_integer(-sine);
    return HTX_OK;
}
