#include "lib/base/memory.h"
#include "tests/support/core.h"

static uint8_t console_byte(const htx_desc *desc, uint32_t address)
{
    uint32_t word;
    memcpy(&word, (const char *)desc->rdram + (address & ~3U), sizeof word);
    if (desc->layout == HTX_LAYOUT_WORDS)
        return (uint8_t)(word >> (24 - 8 * (address & 3)));
    return ((const uint8_t *)desc->rdram)[address];
}

static void try_write(htx_context *context, uint32_t start, uint32_t size, builder *dice)
{
    enum { AREA = 64, UNTOUCHED = 0x5A };
    const htx_desc *desc = htx_get_desc(context);
    uint8_t bytes[AREA];
    uint8_t back[AREA];
    for (size_t i = 0; i < AREA; i++)
        bytes[i] = (uint8_t)any(dice);
    memset(desc->rdram, UNTOUCHED, AREA);
    uint8_t old_bits = (uint8_t)(any(dice) & 3);
    memset(desc->hidden, old_bits, AREA / 2);
    ASSERT_OK(htx_write_rdram(context, start, bytes, size));
    ASSERT_OK(htx_read_rdram(context, start, back, size));
    cr_assert_eq(memcmp(back, bytes, size), 0);

    bool right = true;
    for (uint32_t at = 0; at < AREA; at++) {
        bool written = at - start < size;
        right &= console_byte(desc, at) == (written ? bytes[at - start] : UNTOUCHED);
        /* An even byte's hidden bit follows the odd byte only if both are written. */
        uint32_t place = ~at & 1;
        uint32_t wanted = !written                  ? (uint32_t)old_bits >> place
                          : (at | 1) - start < size ? bytes[(at | 1) - start]
                                                    : 0;
        right &= !(((uint32_t)desc->hidden[at / 2] >> place ^ wanted) & 1);
    }
    cr_assert(right, "%u bytes at %u", size, start);
}

Test(memory, a_write_sets_its_bytes_and_their_hidden_bits_and_no_others)
{
    builder dice = {0};
    for (htx_layout layout = HTX_LAYOUT_WORDS; layout <= HTX_LAYOUT_CONSOLE; layout++) {
        htx_context *context = new_context((htx_desc){.layout = layout});
        for (uint32_t start = 0; start < 12; start++)
            for (uint32_t size = 0; size < 40; size++)
                try_write(context, start, size, &dice);
        htx_destroy(context);
    }
}

Test(memory, ranges_stop_at_the_end_of_rdram)
{
    htx_context *context = new_context((htx_desc){0});
    const htx_desc *desc = htx_get_desc(context);
    uint8_t bytes[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    cr_assert_eq(htx_write_rdram(context, GEN_WINDOW - 7, bytes, 8), HTX_ERR_ADDRESS);
    ASSERT_SAYS(context, "0x01FFF9");
    cr_assert_eq(halfword_at(context, GEN_WINDOW - 2), 0);
    cr_assert_eq(htx_read_rdram(context, UINT32_MAX, bytes, 2), HTX_ERR_ADDRESS);
    cr_assert_eq(htx_read_rdram(context, 8, bytes, SIZE_MAX), HTX_ERR_ADDRESS);
    ASSERT_OK(htx_read_rdram(context, GEN_WINDOW, NULL, 0));

    memset(desc->rdram, 1, GEN_WINDOW);
    htx_cpu_wrote(context, GEN_WINDOW, 8);
    htx_cpu_wrote(context, GEN_WINDOW - 2, UINT32_MAX);
    cr_assert_eq(desc->hidden[GEN_WINDOW / 2 - 1], 3);
    cr_assert_eq(desc->hidden[GEN_WINDOW / 2 - 2], 0);
    cr_assert_eq(desc->hidden[0], 0);
    htx_destroy(context);
}

Test(memory, coverage_goes_to_the_hosts_hidden_bits)
{
    static uint8_t hidden[GEN_WINDOW / 2];
    builder b = begin_case();
    draw_to(&b, HTX_16BIT, 0x100, 8, 1);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES, AA);
    put(&b, HTX_OP_FILL_RECTANGLE, pair(7, 4), 0); /* a pixel and three quarters */

    htx_context *context = new_context((htx_desc){.hidden = hidden});
    ASSERT_OK(gen_draw(b.made, context));
    cr_assert_eq(halfword_at(context, 0x102), 0xFFFF);
    cr_assert_eq(hidden[0x80], (8 - 1) & 3);
    cr_assert_eq(hidden[0x81], (6 - 1) & 3);
    htx_destroy(context);
}

Test(memory, the_drawn_image_is_as_tall_as_its_tallest_scissor)
{
    builder b = begin_case();
    for (uint32_t height = 30; height; height -= 10) {
        draw_to(&b, HTX_32BIT, 0x400, 24, height);
        put_gfx(&b, htx_dp_fill_rectangle(0, 0, 4, 4));
    }
    draw_to(&b, HTX_16BIT, 0x8000, 8, 8);

    htx_context *context = new_context((htx_desc){0});
    cr_assert_eq(htx_drawn_image(context).height, 0);
    ASSERT_OK(gen_draw(b.made, context));
    htx_image image = htx_drawn_image(context);
    cr_assert(image.address == 0x400 && image.width == 24 && image.size == HTX_32BIT);
    cr_assert_eq(image.height, 30);
    htx_destroy(context);
}

Test(memory, reads_each_kind_of_image_as_rgba8)
{
    static const uint8_t stored[] = {0x84, 0x3E, 0x08, 0x21, 0x11, 0x22, 0x33, 0x44};
    static const struct {
        uint8_t format, size, rows[2][4];
    } kinds[] = {{HTX_RGBA, HTX_16BIT, {{0x84, 0x84, 0xFF, 255}, {0x08, 0x00, 0x84, 255}}},
                 {HTX_RGBA, HTX_32BIT, {{0x84, 0x3E, 0x08, 255}, {0x11, 0x22, 0x33, 255}}},
                 {HTX_IA, HTX_16BIT, {{0x84, 0x84, 0x84, 255}, {0x08, 0x08, 0x08, 255}}},
                 {HTX_I, HTX_8BIT, {{0x84, 0x84, 0x84, 255}, {0x3E, 0x3E, 0x3E, 255}}}};
    for (htx_layout layout = HTX_LAYOUT_WORDS; layout <= HTX_LAYOUT_CONSOLE; layout++) {
        htx_context *context = new_context((htx_desc){.layout = layout});
        ASSERT_OK(htx_write_rdram(context, GEN_WINDOW - 8, stored, sizeof stored));
        uint8_t rows[10][6];
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            htx_image image = {GEN_WINDOW - 8, 1, 10, kinds[i].format, kinds[i].size};
            memset(rows, 7, sizeof rows);
            ASSERT_OK(htx_read_rgba8(context, &image, rows[0], sizeof *rows));
            cr_assert_arr_eq(rows[0], kinds[i].rows[0], 4);
            cr_assert_arr_eq(rows[1], kinds[i].rows[1], 4);
            cr_assert_arr_eq(rows[9], ((uint8_t[]){0, 0, 0, 255, 7, 7}), 6);
        }
        htx_image too_wide = {0, 2, 1, HTX_RGBA, HTX_16BIT};
        cr_assert_eq(htx_read_rgba8(context, &too_wide, rows[0], 7), HTX_ERR_ARGUMENT);
        htx_destroy(context);
    }
}

static void read_both_ways(htx_context *reference, htx_context *context, const htx_image *image)
{
    enum { STRIDE = 4 * 80, SIZE = 3 * STRIDE };
    uint8_t wanted[SIZE] = {0};
    uint8_t rgba[SIZE] = {0};
    uint8_t bgra[SIZE] = {0};
    ASSERT_OK(htx_read_rgba8(reference, image, wanted, STRIDE));
    ASSERT_OK(htx_read_rgba8(context, image, rgba, STRIDE));
    ASSERT_OK(htx_read_bgra8(context, image, bgra, STRIDE));
    bool right = true;
    for (size_t i = 0; i < SIZE; i++)
        right &= rgba[i] == wanted[i] && bgra[i] == wanted[i & 1 ? i : i ^ 2];
    cr_assert(right, "%u pixels of size %u at 0x%X", image->width, image->size, image->address);
}

Test(memory, every_back_end_reads_images_alike_in_both_orders)
{
    builder b = begin_case();
    for (unsigned n = 2 * HTX_BACKEND_REF; n < 2 * HTX_BACKEND_COUNT; n++) {
        if (!htx_backend_available(n / 2))
            continue;
        htx_context *reference = new_context((htx_desc){.backend = HTX_BACKEND_REF});
        htx_context *context = new_context((htx_desc){.backend = n / 2, .layout = n % 2});
        gen_stage(b.made, reference);
        gen_stage(b.made, context);
        for (int i = 0; i < 300; i++) {
            /* Inside, over the end, or round the end of the addresses. */
            static const uint32_t places[] = {0, 0, GEN_WINDOW - 256, HTX_ADDRESS_MASK - 255};
            htx_image image = {places[any(&b) % 4] + any(&b) % 256, 1 + any(&b) % 79, 3,
                               any(&b) & 1 ? HTX_RGBA : HTX_IA, (uint8_t)(any(&b) & 3)};
            read_both_ways(reference, context, &image);
        }
        htx_destroy(reference);
        htx_destroy(context);
    }
}

/* The generator puts images at the very ends of memory and at odd addresses, between guard pages.
 */
Test(memory, kernels_stay_inside_4_and_8_mib)
{
    static gen_report report;
    for (size_t mib = 4; mib <= 8; mib += 4) {
        gen_options options = {.seed = mib, .cases = 500, .rdram_size = mib << 20};
        cr_assert_eq(gen_compare(&options, &report), GEN_SAME, "%s", report.message);
        cr_assert_gt(report.drew, 400);
    }
}

Test(memory, a_host_image_may_end_within_a_word)
{
    uint8_t bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const uint32_t second_word[] = {0, 0x05000000, 0x05060000, 0x05060700, 0x05060708};
    for (uint32_t size = 4; size <= 8; size++) {
        htx_memory image = {.rdram = bytes, .size = size};
        cr_expect_eq(memory_read32(&image, 4), second_word[size - 4]);
    }
}

Test(memory, a_block_of_over_2048_texels_loads_nothing)
{
    for (uint32_t texels = 2048; texels <= 2049; texels++) {
        builder b = begin_case();
        put(&b, HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19, 0);
        put(&b, HTX_OP_SET_TILE, HTX_16BIT << 19, 0);
        put(&b, HTX_OP_LOAD_BLOCK, 0, pair(texels - 1, 0));
        htx_context *context = new_context((htx_desc){0});
        gen_stage(b.made, context);
        ASSERT_OK(gen_draw(b.made, context));
        uint8_t tmem[HTX_TMEM_SIZE];
        uint8_t wanted[HTX_TMEM_SIZE] = {0};
        htx_get_tmem(context, tmem);
        if (texels == 2048)
            ASSERT_OK(htx_read_rdram(context, 0, wanted, sizeof wanted));
        cr_assert_arr_eq(tmem, wanted, sizeof tmem);
        htx_destroy(context);
    }
}

Test(memory, a_block_may_start_below_address_zero)
{
    static const uint32_t dxts[] = {0, 32, 512};
    for (size_t i = 0; i < 2 * COUNT_OF(dxts); i++) {
        builder b = begin_case();
        put(&b, HTX_OP_SET_TEXTURE_IMAGE, HTX_16BIT << 19, 0x700);
        put(&b, HTX_OP_SET_TILE, HTX_16BIT << 19, 0);
        put(&b, HTX_OP_LOAD_BLOCK, pair(0xC00, 0), pair(0xDFF, dxts[i / 2])); /* from S = -1024 */
        htx_context *contexts[2];
        for (size_t n = 0; n < 2; n++) {
            contexts[n] = new_context(
                (htx_desc){.backend = n ? HTX_BACKEND_AUTO : HTX_BACKEND_REF, .layout = i % 2});
            gen_stage(b.made, contexts[n]);
            ASSERT_OK(gen_draw(b.made, contexts[n]));
        }
        assert_alike(contexts[0], contexts[1]);
        htx_destroy(contexts[0]);
        htx_destroy(contexts[1]);
    }
}
