/* S2DEX's structures and lists, into and out of RDRAM. */
#include "lib/context.h"
#include "lib/s2dex/layout.h"

enum { MOST_WORDS = HTX_BG_SIZE / 4 };

static htx_status write_words(htx_context *context, uint32_t address, const uint32_t *words,
                              size_t size)
{
    if (address % 8)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "0x%06X is not a multiple of 8, as the RSP needs", address);
    uint8_t bytes[4 * MOST_WORDS];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> (24 - i % 4 * 8));
    return htx_write_rdram(context, address, bytes, size);
}

/* On failure the words are zero. */
static htx_status read_words(htx_context *context, uint32_t address, uint32_t words[MOST_WORDS],
                             size_t size)
{
    uint8_t bytes[4 * MOST_WORDS] = {0};
    htx_status status = htx_read_rdram(context, address, bytes, size);
    memset(words, 0, MOST_WORDS * sizeof *words);
    for (size_t i = 0; i < size; i++)
        words[i / 4] = words[i / 4] << 8 | bytes[i];
    return status;
}

htx_status htx_write_list(htx_context *context, uint32_t address, const htx_gfx *list, size_t count)
{
    size_t rdram_size = context->desc.rdram_size;
    if (address > rdram_size || count > (rdram_size - address) / HTX_GFX_SIZE)
        return htx_fail(&context->error, HTX_ERR_ADDRESS,
                        "%zu commands at 0x%06X do not fit in RDRAM", count, address);
    htx_status status = HTX_OK;
    for (uint32_t i = 0; i < count && status == HTX_OK; i++)
        status = write_words(context, address + i * HTX_GFX_SIZE,
                             (uint32_t[]){list[i].w0, list[i].w1}, HTX_GFX_SIZE);
    return status;
}

static htx_status write_bg(htx_context *context, uint32_t address, const htx_bg *bg,
                           const uint32_t tail[3])
{
    uint32_t words[] = {halves(bg->image_x_10_5, bg->image_w_10_2),
                        halves(bg->frame_x_10_2, bg->frame_w_10_2),
                        halves(bg->image_y_10_5, bg->image_h_10_2),
                        halves(bg->frame_y_10_2, bg->frame_h_10_2),
                        bg->address,
                        halves(bg->load, bg->format << 8 | bg->size),
                        halves(bg->palette, bg->flip),
                        tail[0],
                        tail[1],
                        tail[2]};
    return write_words(context, address, words, sizeof words);
}

htx_status htx_write_copy_bg(htx_context *context, uint32_t address, const htx_bg *bg)
{
    uint32_t tail[] = {halves(bg->copy.w, bg->copy.h), halves(bg->copy.load_sh, bg->copy.load_th),
                       halves(bg->copy.size_w, bg->copy.size)};
    return write_bg(context, address, bg, tail);
}

htx_status htx_write_scale_bg(htx_context *context, uint32_t address, const htx_bg *bg)
{
    uint32_t tail[] = {halves(bg->scale.w_5_10, bg->scale.h_5_10),
                       (uint32_t)bg->scale.image_y_origin_20_5, 0};
    return write_bg(context, address, bg, tail);
}

htx_status htx_write_sprite(htx_context *context, uint32_t address, const htx_sprite *sprite)
{
    uint32_t words[] = {
        halves(sprite->x_10_2, sprite->scale_w_5_10),
        halves(sprite->image_w_10_5, 0),
        halves(sprite->y_10_2, sprite->scale_h_5_10),
        halves(sprite->image_h_10_5, 0),
        halves(sprite->stride, sprite->tmem),
        halves(sprite->format << 8 | sprite->size, sprite->palette << 8 | sprite->flags)};
    return write_words(context, address, words, sizeof words);
}

static void pack_sub_matrix(const htx_sub_matrix *sub, uint32_t *words)
{
    put(words, halves(sub->x_10_2, sub->y_10_2),
        halves(sub->base_scale_x_5_10, sub->base_scale_y_5_10));
}

htx_status htx_write_matrix(htx_context *context, uint32_t address, const htx_matrix *matrix)
{
    uint32_t words[HTX_MATRIX_SIZE / 4] = {(uint32_t)matrix->a_15_16, (uint32_t)matrix->b_15_16,
                                           (uint32_t)matrix->c_15_16, (uint32_t)matrix->d_15_16};
    pack_sub_matrix(&matrix->sub, words + 4);
    return write_words(context, address, words, sizeof words);
}

htx_status htx_write_sub_matrix(htx_context *context, uint32_t address, const htx_sub_matrix *sub)
{
    uint32_t words[HTX_SUB_MATRIX_SIZE / 4];
    pack_sub_matrix(sub, words);
    return write_words(context, address, words, sizeof words);
}

htx_status htx_write_texture(htx_context *context, uint32_t address, const htx_texture *texture)
{
    uint32_t words[] = {texture->type,
                        texture->address,
                        halves(texture->tmem, texture->length),
                        halves(texture->rows, texture->sid),
                        texture->flag,
                        texture->mask};
    return write_words(context, address, words, sizeof words);
}

htx_status htx_read_bg(htx_context *context, uint32_t address, htx_bg *bg)
{
    uint32_t words[MOST_WORDS];
    htx_status status = read_words(context, address, words, HTX_BG_SIZE);
    *bg = unpack_bg(words);
    return status;
}

htx_status htx_read_sprite(htx_context *context, uint32_t address, htx_sprite *sprite)
{
    uint32_t words[MOST_WORDS];
    htx_status status = read_words(context, address, words, HTX_SPRITE_SIZE);
    *sprite = unpack_sprite(words);
    return status;
}

htx_status htx_read_matrix(htx_context *context, uint32_t address, htx_matrix *matrix)
{
    uint32_t words[MOST_WORDS];
    htx_status status = read_words(context, address, words, HTX_MATRIX_SIZE);
    *matrix = unpack_matrix(words);
    return status;
}

htx_status htx_read_sub_matrix(htx_context *context, uint32_t address, htx_sub_matrix *sub)
{
    uint32_t words[MOST_WORDS];
    htx_status status = read_words(context, address, words, HTX_SUB_MATRIX_SIZE);
    *sub = unpack_sub_matrix(words);
    return status;
}

htx_status htx_read_texture(htx_context *context, uint32_t address, htx_texture *texture)
{
    uint32_t words[MOST_WORDS];
    htx_status status = read_words(context, address, words, HTX_TEXTURE_SIZE);
    *texture = unpack_texture(words);
    return status;
}
