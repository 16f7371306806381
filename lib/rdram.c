/* The host's access to RDRAM and to the pictures in it. */
#include "lib/context.h"
#include "lib/rdp/backend.h"
#include "lib/scale/scale.h"

static bool holds(const htx_memory *memory, uint32_t address, uint64_t size)
{
    return address <= memory->size && size <= memory->size - address;
}

static htx_status outside(htx_context *context, const char *what, uint32_t address, uint64_t size)
{
    return htx_fail(&context->error, HTX_ERR_ADDRESS, "%s of %llu bytes at 0x%06X is outside RDRAM",
                    what, (unsigned long long)size, address);
}

void htx_cpu_wrote(htx_context *context, uint32_t address, uint32_t size)
{
    htx_memory memory = context->rdp.memory;
    if (address >= memory.size)
        return;
    uint32_t end = holds(&memory, address, size) ? address + size : memory.size;
    htx_rdp_settle(&context->rdp, address, end - address);

    /* A byte without the rest of its halfword changes only its own bit: an even one clears it. */
    if (address & 1 && size) {
        uint8_t *hidden = memory.hidden + address / 2;
        *hidden = (uint8_t)((*hidden & 2) | (memory_read8(&memory, address) & 1));
    }
    if (end & 1 && size)
        memory.hidden[end / 2] &= 1;

    /* Two words at a time, where there are two. `at` is each halfword's odd byte. */
    uint32_t at = (address + 1) | 1;
    for (; at < end && (at % 8 != 1 || at + 7 > end); at += 2)
        memory.hidden[at >> 1] = (memory.rdram[at ^ memory.swizzle] & 1) * 3;
    for (; at + 7 <= end; at += 8) {
        uint64_t bits = (uint64_t)memory_word_at(&memory, memory.rdram + at - 1) << 32 |
                        memory_word_at(&memory, memory.rdram + at + 3);
        bits = (bits & UINT64_C(0x0001000100010001)) * 3;
        uint8_t four[4] = {(uint8_t)(bits >> 48), (uint8_t)(bits >> 32), (uint8_t)(bits >> 16),
                           (uint8_t)bits};
        memcpy(memory.hidden + (at >> 1), four, sizeof four);
    }
    for (; at < end; at += 2)
        memory.hidden[at >> 1] = (memory.rdram[at ^ memory.swizzle] & 1) * 3;
    if (context->scale)
        htx_scale_overwritten(context->scale, (htx_range){address, end});
}

static void swap_words(uint8_t *to, const uint8_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, from + i * 4, sizeof word);
        word = __builtin_bswap32(word);
        memcpy(to + i * 4, &word, sizeof word);
    }
}

/* Copies between console order and RDRAM, either way. `to_rdram` says which side is swizzled. */
static void copy_bytes(const htx_memory *memory, uint32_t address, uint8_t *host, uint32_t size,
                       bool to_rdram)
{
    uint8_t *rdram = memory->rdram;
    if (!memory->swizzle) {
        memcpy(to_rdram ? rdram + address : host, to_rdram ? host : rdram + address, size);
        return;
    }
    uint32_t head = -address % 4 < size ? -address % 4 : size;
    uint32_t words = (size - head) / 4;
    if (to_rdram)
        swap_words(rdram + address + head, host + head, words);
    else
        swap_words(host + head, rdram + address + head, words);
    for (uint32_t loose = 0; loose < size - words * 4; loose++) {
        uint32_t i = loose < head ? loose : loose + words * 4;
        uint8_t *there = rdram + ((address + i) ^ 3);
        *(to_rdram ? there : host + i) = *(to_rdram ? host + i : there);
    }
}

htx_status htx_write_rdram(htx_context *context, uint32_t address, const void *bytes, size_t size)
{
    if (!holds(&context->rdp.memory, address, size))
        return outside(context, "a write", address, size);
    htx_rdp_settle(&context->rdp, address, (uint32_t)size);
    if (size)
        copy_bytes(&context->rdp.memory, address, (uint8_t *)bytes, (uint32_t)size, true);
    htx_cpu_wrote(context, address, (uint32_t)size);
    return HTX_OK;
}

htx_status htx_read_rdram(htx_context *context, uint32_t address, void *bytes, size_t size)
{
    if (!holds(&context->rdp.memory, address, size))
        return outside(context, "a read", address, size);
    htx_rdp_settle(&context->rdp, address, (uint32_t)size);
    if (size)
        copy_bytes(&context->rdp.memory, address, bytes, (uint32_t)size, false);
    return HTX_OK;
}

htx_image htx_drawn_image(const htx_context *context)
{
    return context->rdp.drawn.image;
}

static pixels_kind kind_of(const htx_image *image)
{
    if (image->size == HTX_16BIT)
        return image->format == HTX_RGBA ? PIXELS_RGBA16 : PIXELS_GREY16;
    return image->size == HTX_32BIT ? PIXELS_RGBA32 : PIXELS_GREY8;
}

static htx_status read_image(htx_context *context, const htx_image *image, uint8_t *pixels,
                             size_t stride, bool blue_first, unsigned scale)
{
    if (image->size > HTX_32BIT || image->width > 4096 || image->height > 4096 ||
        stride < (size_t)image->width * 4 * scale)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "cannot read a %ux%u image of size code %u into rows of %zu bytes",
                        image->width, image->height, image->size, stride);
    htx_rdp_finish(&context->rdp);
    htx_image_read read = {.memory = context->rdp.memory,
                           .address = pixel_address(image, 0, 0),
                           .width = image->width,
                           .height = image->height,
                           .kind = kind_of(image),
                           .stride = stride,
                           .blue_first = blue_first};
    read.pixels = pixels;
    if (scale > 1)
        htx_scale_read_image(context->scale, &read);
    else
        context->rdp.backend->read_image(&read);
    return HTX_OK;
}

htx_status htx_read_rgba8(htx_context *context, const htx_image *image, uint8_t *pixels,
                          size_t stride)
{
    return read_image(context, image, pixels, stride, false, 1);
}

htx_status htx_read_bgra8(htx_context *context, const htx_image *image, uint8_t *pixels,
                          size_t stride)
{
    return read_image(context, image, pixels, stride, true, 1);
}

htx_status htx_read_scaled_rgba8(htx_context *context, const htx_image *image, uint8_t *pixels,
                                 size_t stride)
{
    return read_image(context, image, pixels, stride, false, context->desc.scale);
}
