/* Random structures, with fields far outside their sensible ranges, against the microcode. */
#include "tests/unit/s2dex/support.h"

S2DEX_SUITE(s2dex_overflow);

/* Usually in the range; otherwise of any size and sign. */
static int32_t field(int32_t low, int32_t high)
{
    if (pick(0, 7))
        return pick(low, high);
    int32_t bits = pick(INT32_MIN, INT32_MAX);
    return pick(0, 3) ? bits >> pick(0, 31) : bits & 0x8001;
}

static void fill(int32_t *fields, size_t count, int32_t low, int32_t high)
{
    for (size_t i = 0; i < count; i++)
        fields[i] = field(low, high);
}

/* Arrays fix the order of the random numbers, which an initializer would not. */
static void add_sprites(void)
{
    int32_t turn[4];
    int32_t place[4];
    int32_t size[6];
    fill(turn, 4, -100000, 100000);
    fill(place, 4, -100, 700);
    fill(size, 6, 1, 2500);
    htx_sub_matrix sub = {(int16_t)place[0], (int16_t)place[1], (uint16_t)size[0],
                          (uint16_t)size[1]};
    htx_sprite sprite = {(int16_t)place[2],
                         (uint16_t)size[2],
                         (uint16_t)size[3],
                         (int16_t)place[3],
                         (uint16_t)size[4],
                         (uint16_t)size[5],
                         .flags = (uint8_t)pick(0, 255)};
    ADD(obj_render_mode, (uint32_t)pick(0, 127));
    ADD(set_other_mode_h, 20, 2, (uint32_t)pick(0, 3) << 20);
    ADD(obj_matrix, put_matrix((htx_matrix){turn[0], turn[1], turn[2], turn[3], sub}));
    uint32_t address = put_sprite(sprite);
    ADD(obj_rectangle, address);
    ADD(obj_rectangle_r, address);
    ADD(obj_sprite, address);
}

Test(s2dex_overflow, sprites)
{
    EACH_GENERATION
    {
        for (int list = 0; list < 100; list++) {
            for (int i = 0; i < 100; i++)
                add_sprites();
            OK(run());
        }
    }
    expect_digest(0x457EA133);
}

/* A sprite that the matrix squashes flat has its end corners level, and the microcode swaps them.
 */
Test(s2dex_overflow, flat_sprites)
{
    for (int i = 0; i < 81; i++) {
        ADD(obj_matrix, put_matrix((htx_matrix){65536 * (i % 3 - 1), 30000 * (i / 3 % 3 - 1),
                                                900 * (i / 9 % 3 - 1), 1500 * (i / 27 - 1),
                                                .sub = {400, 400, 0, 0}}));
        ADD(obj_sprite, put_sprite(square_sprite(-20, -30, 16)));
    }
    OK(run());
    expect_digest(0x44ADEE7D);
}

static htx_bg random_bg(void)
{
    int width = 16 * pick(1, 25);
    int height = pick(1, 200);
    htx_bg bg = plain_bg(width, height, pick(1, 400), 1);
    bg.size = (uint8_t)pick(HTX_4BIT, HTX_32BIT);
    bg.format = (uint8_t)pick(HTX_RGBA, HTX_I);
    bg.load = pick(0, 1) ? HTX_BGLT_LOADBLOCK : HTX_BGLT_LOADTILE;
    bg.flip = (uint16_t)pick(0, 1);
    bg.image_x_10_5 = (uint16_t)field(0, 32 * width);
    bg.image_y_10_5 = (uint16_t)field(0, 32 * height);
    bg.frame_x_10_2 = (int16_t)field(-200, 600);
    bg.frame_y_10_2 = (int16_t)pick(-40, 600);
    bg.frame_h_10_2 = (uint16_t)field(4, 1000);
    bg.scale.w_5_10 = (uint16_t)field(100, 4000);
    bg.scale.h_5_10 = (uint16_t)field(100, 9000);
    bg.scale.image_y_origin_20_5 = field(-9000, 9000);
    OK(htx_init_bg(&bg));
    return bg;
}

/* What a refused list emitted first is left out of the digest. */
Test(s2dex_overflow, backgrounds)
{
    int refused = 0;
    EACH_GENERATION
    {
        for (int i = 0; i < 1500; i++) {
            ADD(obj_render_mode, i & 2 ? HTX_OBJRM_BILERP : 0);
            if (i & 1)
                ADD(bg_rect_copy, put_copy_bg(random_bg()));
            else
                ADD(bg_rect_1cyc, put_scale_bg(random_bg()));
            uint32_t before = n64.digest;
            if (run() != HTX_OK) {
                n64.digest = before;
                refused++;
            }
        }
    }
    cr_expect_lt(refused, 300);
    expect_digest(0x23AB444A);
}
