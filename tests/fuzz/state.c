/* The input is tried as a saved state, and then as changes to a sound one: six bytes each, a word's
 * index and its value. The hash is mended, or nothing would get past it. */
#include "tests/fuzz/fuzz.h"

enum { STATE_MAX = 8 << 10, PICTURE_STRIDE = 4 * HTX_PICTURE_WIDTH };

static void mend_hash(uint8_t *state, size_t size)
{
    uint32_t hash = 0x811C9DC5;
    for (size_t i = 0; i < size - 4; i++)
        hash = (hash ^ state[i]) * 0x01000193;
    for (size_t i = 0; i < 4; i++)
        state[size - 4 + i] = (uint8_t)(hash >> 8 * i);
}

/* A little of everything that reads the state. */
static void use(htx_context *context)
{
    static uint8_t picture[PICTURE_STRIDE * HTX_PICTURE_HEIGHT_MAX];
    static const uint32_t zeros[44];
    const uint32_t rectangle[] = {HTX_OP_TEXTURE_RECTANGLE << 24 | 0x040020, 0, 0, 0x04000400};
    const htx_sprite sprite = {0, 1024, 8 << 5, 0, 1024, 8 << 5, .stride = 2, .size = HTX_16BIT};
    htx_bg bg = {.image_w_10_2 = 64,
                 .frame_w_10_2 = 64,
                 .image_h_10_2 = 32,
                 .frame_h_10_2 = 32,
                 .size = HTX_16BIT,
                 .scale = {1024, 1024, 0}};
    htx_task_state task;
    htx_submit(context, zeros, sizeof zeros / sizeof *zeros);
    htx_submit(context, rectangle, 4);
    htx_obj_rectangle(context, &sprite);
    htx_obj_rectangle_r(context, &sprite);
    htx_obj_sprite(context, &sprite);
    htx_bg_rect_1cyc(context, &bg, NULL, 0);
    htx_get_task_state(context, &task);
    htx_resume_task(context, HTX_S2DEX2, &task);
    if (htx_get_vi_register(context, HTX_VI_CONTROL))
        REQUIRE(htx_scanout(context, picture, PICTURE_STRIDE, sizeof picture) == HTX_OK);
}

static void try_state(htx_context *context, const uint8_t *state, size_t size)
{
    static uint8_t before[STATE_MAX], after[STATE_MAX];
    REQUIRE(htx_save_state(context, before, STATE_MAX) == HTX_OK);
    bool loaded = htx_load_state(context, state, size) == HTX_OK;
    REQUIRE(htx_save_state(context, after, STATE_MAX) == HTX_OK);
    if (loaded) {
        REQUIRE(htx_load_state(context, after, STATE_MAX) == HTX_OK);
        use(context);
        REQUIRE(htx_save_state(context, after, STATE_MAX) == HTX_OK);
        REQUIRE(htx_load_state(context, after, STATE_MAX) == HTX_OK);
    } else {
        REQUIRE(memcmp(before, after, STATE_MAX) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static htx_context *context;
    static uint8_t state[STATE_MAX];
    REQUIRE(context || htx_create(&(htx_desc){.rdram_size = GEN_WINDOW}, &context) == HTX_OK);
    gen_stage(blank_case(), context);
    htx_run_command(context, htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, 64, 0x1000));
    htx_run_command(context, htx_dp_set_scissor(0, 0, 64, 32));
    size_t state_size = htx_state_size(context);
    REQUIRE(htx_save_state(context, state, sizeof state) == HTX_OK);
    try_state(context, data, size);

    for (; size >= 6; data += 6, size -= 6)
        memcpy(state + 4 * ((size_t)(data[0] | data[1] << 8) % (state_size / 4)), data + 2, 4);
    mend_hash(state, state_size);
    try_state(context, state, state_size);
    return 0;
}
