/* Textured faces and sprites on the stage. */
#include "tests/unit/scene/stage.h"

TestSuite(stage_textures, .init = set_up, .fini = tear_down);

static htx_stage_texture store_texture(htx_format format, htx_size size, uint32_t width,
                                       uint32_t height, const uint8_t *bytes)
{
    static const uint8_t tlut[512] = {0, 0, 0xF8, 0x01, 0x07, 0xC1, 0x00, 0x3F};
    assert_ok(context, htx_write_rdram(context, TLUT, tlut, sizeof tlut));
    assert_ok(context, htx_write_rdram(context, TEXELS, bytes, ((width << size) + 1) / 2 * height));
    return (htx_stage_texture){{TEXELS, width, height, (uint8_t)format, (uint8_t)size}, TLUT};
}

Test(stage_textures, maps_each_texture_format)
{
    /* Two by two, and the last texel is clear if the format has alpha. */
    static const struct {
        htx_format format;
        htx_size size;
        uint8_t bytes[16];
        int colors[4];
    } cases[] = {
        {HTX_RGBA,
         HTX_32BIT,
         {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 128, 9, 9, 9, 127},
         {RED, GREEN, BLUE, 0x80}},
        {HTX_RGBA, HTX_16BIT, {0xF8, 1, 7, 0xC1, 0, 0x3F, 0xFF, 0xFE}, {RED, GREEN, BLUE, 0x80}},
        {HTX_CI, HTX_8BIT, {1, 2, 3, 0}, {RED, GREEN, BLUE, 0x80}},
        {HTX_CI, HTX_4BIT, {0x12, 0x30}, {RED, GREEN, BLUE, 0x80}},
        {HTX_IA, HTX_16BIT, {255, 255, 0, 255, 0x11, 255, 255, 0}, {WHITE, 0, 0x111111, 0x80}},
        {HTX_IA, HTX_8BIT, {0xFF, 0x0F, 0x1F, 0xF0}, {WHITE, 0, 0x111111, 0x80}},
        {HTX_IA, HTX_4BIT, {0xF1, 0x3E}, {WHITE, 0, 0x242424, 0x80}},
        {HTX_I, HTX_8BIT, {255, 0, 0x11, 0x22}, {WHITE, 0, 0x111111, 0x222222}},
        {HTX_I, HTX_4BIT, {0xF0, 0x12}, {WHITE, 0, 0x111111, 0x222222}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        htx_stage_texture texture =
            store_texture(cases[i].format, cases[i].size, 2, 2, cases[i].bytes);
        show_over_blue((htx_paint){.texture = &texture});
        for (int k = 0; k < 4; k++)
            cr_assert_eq(color_at(31 + k % 2, 31 + k / 2), cases[i].colors[k],
                         "case %zu, texel %d: %06x", i, k, color_at(31 + k % 2, 31 + k / 2));

        show_over_blue((htx_paint){.texture = &texture, .mode = HTX_DRAW_MESH});
        cr_assert_eq(count_color(cases[i].colors[0]), 16 * 16 / 2, "case %zu", i);
        cr_assert(i == 0 || cases[i].format == HTX_I || color_at(34, 35) == 0x80);
    }
}

Test(stage_textures, lights_textures)
{
    htx_stage_texture texture = store_texture(HTX_I, HTX_8BIT, 1, 1, (uint8_t[]){0x80});
    show_over_blue((htx_paint){.texture = &texture, .mode = HTX_DRAW_HALF_LUMINANCE});
    cr_assert_eq(color_at(MIDDLE, MIDDLE), 0x404040);
    assert_ok(context, htx_stage_set_light(stage, (htx_vec3){1, 0, 0}, 0.25F));
    add((htx_object){.paint.texture = &texture, .shading = HTX_FLAT}, (htx_cluster){0});
    cr_assert_eq(shown_in_middle(), 0x202020);
}

Test(stage_textures, maps_textures_in_perspective)
{
    /* The seam between two texels stays on the axis that the square turns about. */
    htx_stage_texture texture = store_texture(HTX_CI, HTX_8BIT, 2, 1, (uint8_t[]){1, 2});
    add((htx_object){.paint.texture = &texture}, (htx_cluster){.position.z = 1, .angle.y = 0.9F});
    show();
    for (int y = 14; y < 50; y++) {
        cr_assert_eq(color_at(MIDDLE - 1, y), RED);
        cr_assert_eq(color_at(MIDDLE, y), GREEN);
    }
}

Test(stage_textures, draws_sprites_larger_than_tmem_texel_for_pixel)
{
    static uint8_t texels[61][50][4];
    for (uint64_t i = 0, seed = 1; i < sizeof texels; i++)
        ((uint8_t *)texels)[i] = i % 4 == 3 ? 255 : (uint8_t)scene_random(&seed, 256);
    htx_stage_texture texture = store_texture(HTX_RGBA, HTX_32BIT, 50, 61, (uint8_t *)texels);
    for (int flips = 0; flips < 4; flips++) {
        htx_stage_sprite sprite = {-20, 2, flips & 1 ? -50 : 50, flips & 2 ? -61 : 61,
                                   .paint.texture = &texture};
        assert_ok(context, htx_stage_add_sprite(stage, &sprite));
        show();
        for (int y = 0; y < 61; y++)
            for (int x = 20; x < 50; x++)
                if (memcmp(picture[y + 2][x - 20],
                           texels[flips & 2 ? 60 - y : y][flips & 1 ? 49 - x : x], 4) != 0)
                    cr_assert_fail("flips %d, at (%d, %d)", flips, x, y);
    }
}

/* Each texel holds its own number, along a single row or column. */
static void check_scaled_sprite(uint32_t texels, float start, float length, bool is_upright)
{
    uint8_t ramp[250];
    for (size_t i = 0; i < sizeof ramp; i++)
        ramp[i] = (uint8_t)(i + 1);
    htx_stage_texture texture =
        store_texture(HTX_I, HTX_8BIT, is_upright ? 1 : texels, is_upright ? texels : 1, ramp);
    htx_stage_sprite sprite = {start, -99, length, 999, .paint.texture = &texture};
    if (is_upright)
        sprite = (htx_stage_sprite){-99, start, 999, length, .paint = sprite.paint};
    assert_ok(context, htx_stage_add_sprite(stage, &sprite));
    show();
    /* A sprite that is shrunk very far is drawn as triangles, with Y in quarter pixels. */
    double texels_a_pixel = texels / fabs((double)length),
           slack = texels_a_pixel > 16 ? texels_a_pixel / 8 : 1.0 / 16;
    for (int i = 0; i < SIDE; i++) {
        double share = (i + 0.5 - start) / fabsf(length);
        int texel = picture[is_upright ? i : 9][is_upright ? 9 : i][0] - 1;
        if (share < 0 || share >= 1)
            cr_assert_eq(texel, -1);
        else
            cr_assert_leq(fabs(texel + 0.5 - (length < 0 ? 1 - share : share) * texels),
                          0.5 + slack, "%u texels from %g over %g: pixel %d has %d", texels, start,
                          length, i, texel);
    }
}

Test(stage_textures, scales_sprites_about_pixel_centres)
{
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        uint32_t texels = 1 + scene_random(&seed, 250);
        float start = (float)scene_random(&seed, 300) / 4 - 20;
        float length = (float)(1 + scene_random(&seed, round % 5 ? 800 : 20)) / 4;
        check_scaled_sprite(texels, start, round & 2 ? -length : length, round & 1);
    }
}
