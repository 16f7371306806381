#include "tests/support/core.h"

enum { TEXELS = 0x4000 };

static builder textured_case(uint32_t modes)
{
    builder b = begin_case();
    draw_to(&b, HTX_16BIT, 0x100, 16, 8);
    put(&b, HTX_OP_SET_DEPTH_IMAGE, 0, 0x2000);
    put(&b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | modes, 0);
    put(&b, HTX_OP_SET_FILL_COLOR, 0, 0x12345678);
    combine(&b, (formula)JUST(TEXEL0), (formula)JUST(TEXEL0));
    load_32_by_32(&b, TEXELS, 32);
    texture_rectangle(&b, 10, 5);
    return b;
}

typedef struct sightings {
    size_t commands, words, works, pixels_seen;
    uint64_t pixels;
    char keys[2][200];
    htx_pixel pixel;
} sightings;

static void see_command(void *user, const uint32_t *words, size_t count)
{
    sightings *seen = user;
    seen->commands += count == htx_command_length(words[0]);
    seen->words += count;
}

static void see_work(void *user, const htx_report *report)
{
    sightings *seen = user;
    (void)snprintf(seen->keys[seen->works++ % 2], sizeof *seen->keys, "%s", report->key);
    seen->pixels += report->pixels;
    cr_assert_str_not_empty(report->kernels);
}

static void see_pixel(void *user, const htx_pixel *pixel)
{
    sightings *seen = user;
    seen->pixel = *pixel;
    seen->pixels_seen++;
}

Test(inspect, an_observer_sees_each_command_and_piece_of_work_until_removed)
{
    builder b = textured_case(0);
    sightings seen = {0};
    htx_context *context = new_context((htx_desc){.threads = 2});
    htx_observe(context, &(htx_observer){see_command, see_work, .user = &seen});
    ASSERT_OK(gen_draw(b.made, context));
    cr_assert_eq(seen.pixels, htx_get_stats(context).pixels);
    htx_observe(context, NULL);
    ASSERT_OK(gen_draw(b.made, context));

    cr_assert_eq(seen.commands, 10);
    cr_assert_eq(seen.words, b.made->count);
    cr_assert_eq(seen.works, 2);
    cr_assert_geq(seen.pixels, 10 * 5);
    cr_assert_str_eq(seen.keys[0], "load tile rgba16");
    cr_assert_not_null(strstr(seen.keys[1], "1cyc rect rgba16"), "%s", seen.keys[1]);
    htx_destroy(context);
}

static void count_pixel(void *count, const htx_pixel *pixel)
{
    (void)pixel;
    ++*(size_t *)count;
}

Test(inspect, following_a_pixel_changes_nothing_that_is_drawn)
{
    gen_source *source = gen_open(1, GEN_WINDOW, false);
    htx_context *plain = new_context((htx_desc){0}), *followed = new_context((htx_desc){0});
    size_t seen = 0;
    for (int32_t number = 0; number < 1200; number++) {
        const gen_case *made = gen_make_case(source, (uint64_t)number);
        gen_stage(made, plain);
        gen_stage(made, followed);
        htx_observe(followed, &(htx_observer){.on_pixel = count_pixel,
                                              .x = 5,
                                              .y = number % 12,
                                              .user = &seen,
                                              .whole_runs = number % 5 != 0});
        cr_assert_eq(gen_draw(made, followed), gen_draw(made, plain));
        assert_alike(plain, followed);
    }
    cr_assert_gt(seen, 100, "%zu", seen);
    htx_destroy(plain);
    htx_destroy(followed);
    gen_close(source);
}

Test(inspect, skipped_primitives_leave_the_image_alone_and_loads_go_on)
{
    builder b = textured_case(HTX_MODE_1CYCLE);
    htx_context *context = new_context((htx_desc){0});
    gen_stage(b.made, context);
    uint32_t before = halfword_at(context, 0x100);
    htx_observe(context, &(htx_observer){.skip_primitives = true});
    ASSERT_OK(gen_draw(b.made, context));
    cr_assert_eq(halfword_at(context, 0x100), before);
    cr_assert_eq(htx_get_texel(context, 0, 0, 0).r >> 3, halfword_at(context, TEXELS) >> 11);
    htx_destroy(context);
}

Test(inspect, a_followed_pixel_reports_what_was_stored_in_each_cycle_type)
{
    for (htx_cycle cycle = HTX_1CYCLE; cycle <= HTX_FILL; cycle++) {
        builder b = textured_case(cycle << 20);
        sightings seen = {0};
        htx_context *context = new_context((htx_desc){0});
        gen_stage(b.made, context);
        htx_observe(context, &(htx_observer){.on_pixel = see_pixel, .x = 3, .y = 2, .user = &seen});
        ASSERT_OK(gen_draw(b.made, context));

        const htx_pixel *pixel = &seen.pixel;
        cr_assert_eq(seen.pixels_seen, 1);
        cr_assert(pixel->x == 3 && pixel->y == 2 && pixel->cycle == cycle);
        cr_assert_eq(pixel->verdict, HTX_WRITTEN);
        cr_assert_eq(pixel->address, 0x100 + 2 * (2 * 16 + 3));
        cr_assert_eq(pixel->value, halfword_at(context, pixel->address));
        htx_stats stats = htx_get_stats(context);
        cr_assert_geq(stats.reference_pixels, 10); /* its row */
        if (cycle == HTX_1CYCLE)
            cr_assert_eq(pixel->color.g, htx_get_texel(context, 0, 3, 2).g);
        htx_destroy(context);
    }
}

Test(inspect, shows_the_registers_and_tmem)
{
    builder b = textured_case(0);
    b.made->memory[(TEXELS + 64) / 4] = 0xF83F07C0; /* texels 0 and 1 of row 1 */
    htx_context *context = new_context((htx_desc){0});
    gen_stage(b.made, context);
    ASSERT_OK(gen_draw(b.made, context));

    htx_registers registers;
    htx_get_registers(context, &registers);
    cr_assert_eq(registers.other_modes[0], HTX_OP_SET_OTHER_MODES << 24 | PLAIN_MODES);
    cr_assert_eq(registers.scissor[1], pair(4 * 16, 4 * 8));
    cr_assert(registers.color_image.address == 0x100 && registers.color_image.width == 16);
    cr_assert(registers.texture_image.address == TEXELS && registers.depth_address == 0x2000);
    cr_assert(registers.tile[0].line == 8 && registers.tile[0].t.high_10_2 == 4 * 31);

    uint8_t tmem[HTX_TMEM_SIZE];
    htx_get_tmem(context, tmem);
    cr_assert_arr_eq(tmem + 64 + 4, "\xF8\x3F\x07\xC0", 4); /* odd rows have their words swapped */
    htx_color texel = htx_get_texel(context, 0, 0, 1);
    cr_assert(texel.r == 255 && texel.g == 0 && texel.b == 255 && texel.a == 255);
    htx_destroy(context);
}

Test(inspect, stored_depths_rise_from_nearest_to_farthest)
{
    bool rising = true;
    for (uint32_t stored = 4; stored <= UINT16_MAX; stored += 4)
        rising &= htx_depth_value((uint16_t)stored) > htx_depth_value((uint16_t)(stored - 1));
    cr_assert(rising);
    cr_assert_eq(htx_depth_value(3), 0);
    cr_assert_eq(htx_depth_value(0xFFFC), 0x3FFFF);
}
