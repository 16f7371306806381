/* The vector VI against the reference, on random registers and memory between guard pages. */
#include "tools/generator/builder.h"
#include "tools/generator/guarded.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    RDRAM_SIZE = 256 << 10,
    ROW_SIZE = 4 * HTX_PICTURE_WIDTH,
    PICTURE_SIZE = ROW_SIZE * HTX_PICTURE_HEIGHT_MAX,
    CASES = 500
};

/* Stretches of noise, of near colours for the dither filter, and of full coverage. */
static void fill_memory(builder *b, uint8_t *rdram, uint8_t *hidden)
{
    for (size_t at = 0; at < RDRAM_SIZE;) {
        uint32_t varying = chance(b, 50) ? 0xFF : 0x4A;
        uint32_t percent_full = chance(b, 30) ? 100 : below(b, 100);
        for (size_t end = at + 4096; at < end; at += 2) {
            bool full = chance(b, percent_full);
            for (size_t i = 0; i < 2; i++)
                rdram[at + i] = (uint8_t)((any(b) & varying) | (full ? 0xE1 : 0));
            hidden[at / 2] = full ? 3 : (uint8_t)below(b, 4);
        }
    }
}

static uint32_t choose_scale(builder *b)
{
    uint32_t offset = chance(b, 50) ? 0 : any(b) & 0xFFFF0000;
    return offset | (chance(b, 40) ? 0x200U << below(b, 3) : below(b, 0x400U << below(b, 3)));
}

static void choose_registers(builder *b, uint32_t vi[HTX_VI_REGISTER_COUNT])
{
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        vi[i] = any(b);
    if (chance(b, 3))
        return;
    const uint32_t origins[] = {RDRAM_SIZE / 2, RDRAM_SIZE, 1 << 24};
    bool pal = chance(b, 50);
    uint32_t left = 90 + below(b, 60);
    uint32_t top = chance(b, 50) ? 20 + below(b, 30) : (pal ? 600 : 494) + below(b, 20);
    vi[HTX_VI_CONTROL] |= HTX_VI_16BIT;
    vi[HTX_VI_ORIGIN] = origins[below(b, 3)];
    vi[HTX_VI_ORIGIN] += 4096 - below(b, 16384);
    vi[HTX_VI_WIDTH] = below(b, chance(b, 80) ? 700 : 4096);
    vi[HTX_VI_V_SYNC] = pal ? 625 : 525;
    vi[HTX_VI_H_VIDEO] = left << 16 | (left + (chance(b, 30) ? 700 : below(b, 700)));
    vi[HTX_VI_V_VIDEO] = top << 16 | (top + 2 + below(b, 20));
    vi[HTX_VI_X_SCALE] = choose_scale(b);
    vi[HTX_VI_Y_SCALE] = choose_scale(b);
}

typedef struct scanner {
    htx_context *context;
    uint8_t *room;
} scanner;

/* The picture ends at a guard page. */
static void scan(const scanner *with, const uint32_t *vi, bool blue_first)
{
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        htx_set_vi_register(with->context, i, vi[i]);
    size_t size = (size_t)htx_picture_height(with->context) * ROW_SIZE;
    cr_assert_eq((blue_first ? htx_scanout_bgra : htx_scanout)(
                     with->context, with->room + PICTURE_SIZE - size, ROW_SIZE, size),
                 HTX_OK);
}

static void compare_with_reference(htx_layout layout)
{
    builder b = {.random = layout};
    htx_desc desc = {.rdram = gen_map_guarded(RDRAM_SIZE),
                     .rdram_size = RDRAM_SIZE,
                     .layout = layout,
                     .hidden = gen_map_guarded(RDRAM_SIZE / 2)};
    cr_assert(desc.rdram && desc.hidden);
    fill_memory(&b, desc.rdram, desc.hidden);

    scanner scanners[HTX_BACKEND_COUNT] = {0};
    size_t count = 0;
    for (desc.backend = HTX_BACKEND_REF; desc.backend < HTX_BACKEND_COUNT; desc.backend++) {
        if (!htx_backend_available(desc.backend))
            continue;
        scanners[count].room = gen_map_guarded(PICTURE_SIZE);
        cr_assert(scanners[count].room);
        cr_assert_eq(htx_create(&desc, &scanners[count++].context), HTX_OK);
    }

    for (unsigned number = 0; number < CASES; number++) {
        uint32_t vi[HTX_VI_REGISTER_COUNT];
        choose_registers(&b, vi);
        for (size_t i = 0; i < count; i++) {
            scan(&scanners[i], vi, number % 3 == 0);
            cr_assert(i == 0 || memcmp(scanners[i].room, scanners[0].room, PICTURE_SIZE) == 0,
                      "case %u on %s", number,
                      htx_backend_name(htx_get_desc(scanners[i].context)->backend));
        }
    }

    for (size_t i = 0; i < count; i++) {
        htx_destroy(scanners[i].context);
        gen_unmap_guarded(scanners[i].room, PICTURE_SIZE);
    }
    gen_unmap_guarded(desc.rdram, RDRAM_SIZE);
    gen_unmap_guarded(desc.hidden, RDRAM_SIZE / 2);
}

Test(video, kernels_match_the_reference_on_host_words)
{
    compare_with_reference(HTX_LAYOUT_WORDS);
}

Test(video, kernels_match_the_reference_on_console_bytes)
{
    compare_with_reference(HTX_LAYOUT_CONSOLE);
}
