/* Captures in memory. */
#ifndef TESTS_SUPPORT_CAPTURE_H
#define TESTS_SUPPORT_CAPTURE_H

#include <criterion/criterion.h>
#include <halftexel/capture.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_ADDRESS = 0x100000, FRAME_SIDE = 32 };

typedef struct tape {
    uint8_t *bytes;
    size_t size, capacity, read;
    size_t piece;    /* if set, a read gives no more than this */
    size_t fails_at; /* if set, reading or writing fails from here on */
} tape;

static inline bool tape_write(void *user, const void *bytes, size_t size)
{
    tape *t = user;
    if (t->fails_at && t->size + size > t->fails_at)
        return false;
    if (t->size + size > t->capacity) {
        t->capacity = 2 * (t->size + size);
        t->bytes = realloc(t->bytes, t->capacity);
    }
    memcpy(t->bytes + t->size, bytes, size);
    t->size += size;
    return true;
}

static inline ptrdiff_t tape_read(void *user, void *bytes, size_t size)
{
    tape *t = user;
    if (t->fails_at && t->read >= t->fails_at)
        return -1;
    size = size < t->size - t->read ? size : t->size - t->read;
    size = t->piece && size > t->piece ? t->piece : size;
    if (size)
        memcpy(bytes, t->bytes + t->read, size);
    t->read += size;
    return (ptrdiff_t)size;
}

static inline htx_context *context_of(htx_desc desc)
{
    htx_context *context = NULL;
    cr_assert_eq(htx_create(&desc, &context), HTX_OK);
    return context;
}

static inline void submit_gfx(htx_context *context, htx_gfx command)
{
    cr_assert_eq(htx_submit(context, (const uint32_t[]){command.w0, command.w1}, 2), HTX_OK);
}

static inline void fill_square(htx_context *context, uint32_t address, uint32_t color)
{
    submit_gfx(context, htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, FRAME_SIDE, address));
    submit_gfx(context, htx_dp_set_scissor(0, 0, FRAME_SIDE, FRAME_SIDE));
    submit_gfx(context, htx_dp(HTX_OP_SET_OTHER_MODES, HTX_MODE_FILL, 0));
    submit_gfx(context, htx_dp(HTX_OP_SET_FILL_COLOR, 0, color));
    submit_gfx(context, htx_dp_fill_rectangle(0, 0, FRAME_SIDE - 1, FRAME_SIDE - 1));
}

static inline uint32_t word_in(htx_context *context, uint32_t address)
{
    uint8_t b[4];
    cr_assert_eq(htx_read_rdram(context, address, b, sizeof b), HTX_OK);
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

#endif
