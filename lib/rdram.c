/* The host's access to RDRAM and to the pictures in it. */
#include "lib/context.h"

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

    /* Two words at a time, where there are two. */
    uint32_t at = address | 1;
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

/* Red in the top byte, down to an unused bottom one. */
static inline uint32_t color_at(const htx_memory *memory, const htx_image *image, uint32_t address)
{
    uint32_t word = memory_read32(memory, address);
    if (image->size == HTX_32BIT)
        return word;
    word <<= (address & 3) * 8;
    if (image->size < HTX_16BIT || image->format != HTX_RGBA)
        return (word >> 24) * 0x01010100;
    uint32_t spread = (word & 0xF8000000) | (word >> 3 & 0xF80000) | (word >> 6 & 0xF800);
    return spread | (spread >> 5 & 0x07070700);
}

htx_status htx_read_rgba8(htx_context *context, const htx_image *image, uint8_t *pixels,
                          size_t stride)
{
    if (image->size > HTX_32BIT || image->width > 4096 || image->height > 4096 ||
        stride < (size_t)image->width * 4)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "cannot read a %ux%u image of size code %u into rows of %zu bytes",
                        image->width, image->height, image->size, stride);
    htx_rdp_finish(&context->rdp);

    htx_memory memory = context->rdp.memory;
    htx_image source = *image;
    uint32_t step = source.size == HTX_4BIT ? 1 : 1U << (source.size - 1);
    uint32_t address = source.address & -step;
    for (size_t y = 0; y < source.height; y++) {
        uint8_t *to = pixels + y * stride;
        for (size_t x = 0; x < source.width; x++, address += step) {
            uint32_t color = color_at(&memory, &source, address);
            uint8_t bytes[4] = {(uint8_t)(color >> 24), (uint8_t)(color >> 16),
                                (uint8_t)(color >> 8), 255};
            memcpy(to + 4 * x, bytes, sizeof bytes);
        }
    }
    return HTX_OK;
}
