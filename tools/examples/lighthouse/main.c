/* A lighthouse at sunset, drawn as a game would: an F3DEX2 display list, run as an OSTask, and
 * shown by the video interface. No microcode is in memory, so the task's build is named. */
#include "scenery.h"

#include "tools/common/common.h"
#include "tools/examples/example.h"

#include <halftexel/capture.h>
#include <halftexel/video.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360, HORIZON = 192 };

/* Where things are in RDRAM. */
enum {
    MICROCODE = 0x1000,
    MATRIX_STACK = 0x2000,
    MATRIX_STACK_SIZE = 1024,
    COMMANDS = 0x10000,
    DATA = 0x100000,
    SCREEN = 0x300000,
    MIRROR = 0x400000,
    DEPTH = 0x500000
};

static const htx_image screen = {
    .address = SCREEN, .width = WIDTH, .height = HEIGHT, .format = HTX_RGBA, .size = HTX_32BIT};

/* Begins a view of the world, with Y up if `up` is 1 and down if it is -1. */
static void put_view(uint32_t image, float up)
{
    enum { FURTHEST = 0xFFFC };
    const vector eye = {0, 190, 2400};
    const light lights[] = {{.rgb = 0xFFA860, .toward = {-0.85F, 0.42F * up, 0.25F}},
                            {.rgb = 0x484870, .toward = {0.5F, 0.6F * up, 0.6F}}};
    const matrix from_eye = {.rows = {{1}, {0, 1}, {0, 0, 1}, {-eye.x, -eye.y, -eye.z, 1}}};
    const matrix upright = {.rows = {{1}, {0, up}, {0, 0, 1}, {0, 0, 0, 1}}};

    put_modes(HTX_MODE_FILL, 0);
    put(htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, WIDTH, DEPTH));
    put(htx_dp(HTX_OP_SET_FILL_COLOR, 0, (uint32_t)FURTHEST << 16 | FURTHEST));
    put(htx_dp_fill_rectangle(0, 0, WIDTH - 1, HEIGHT - 1));
    put(htx_dp(HTX_OP_SYNC_PIPE, 0, 0));
    put(htx_dp_set_color_image(HTX_RGBA, HTX_32BIT, WIDTH, image));

    put_projection(1.75F, 1.75F * WIDTH / 2 / HORIZON, 500, 15000);
    put_matrix(&from_eye, G_MTX_PROJECTION | G_MTX_MUL);
    put_matrix(&upright, G_MTX_LOAD);
    put_lights(lights, COUNT(lights), 0x443C54);
}

/* The sea is the upside-down view, each row of it moved a little and mixed with deep blue. */
static void put_reflection(void)
{
    const combiner_cycle tinted = {.color = {.a = PRIM, .b = TEXEL, .c = PRIM_ALPHA, .d = TEXEL}};
    htx_image mirror = screen;
    mirror.address = MIRROR;
    put_modes(HTX_MODE_1CYCLE | (TEXTURED & ~HTX_MODE_PERSPECTIVE), HTX_RENDER_COVERAGE_FULL);
    put_combiner(tinted, tinted);
    for (uint32_t y = HORIZON; y < HEIGHT; y++) {
        float nearness = (float)(y - HORIZON) / (HEIGHT - HORIZON);
        float wave = 2 * noise(70 * sqrtf(nearness), 0, 97) - 1;
        put_prim_color(mix(0xF0A07830, 0x10285890, sqrtf(nearness) * (0.9F + 0.1F * wave)));
        put_image_row(&mirror, y, y, 9 * nearness * wave);
    }
}

static uint32_t write_frame(void)
{
    const textures art = store_textures();
    uint32_t sky = write_sky(&art), land = write_land(&art), waves = write_waves(&art);
    uint32_t lamplight = write_lamplight(&art), frame = begin_list();
    put(htx_dp_set_scissor(0, 0, WIDTH, HEIGHT));
    put(htx_dp(HTX_OP_SET_DEPTH_IMAGE, 0, DEPTH));
    put_geometry_mode(UINT32_MAX, G_SHADE | G_SHADING_SMOOTH | G_CLIPPING);
    put_viewport(WIDTH / 2.0F, HORIZON, WIDTH / 2.0F, HORIZON);
    put_fog(0xD88C98FF, 0.68F, 1.04F);

    for (int pass = 0; pass < 2; pass++) {
        bool is_mirrored = pass == 0;
        put_view(is_mirrored ? MIRROR : SCREEN, is_mirrored ? -1 : 1);
        call_list(sky);
        if (!is_mirrored) {
            put_reflection();
            call_list(waves);
        }
        put_geometry_mode(0, is_mirrored ? G_CULL_FRONT : G_CULL_BACK);
        call_list(land);
        put_geometry_mode(G_CULL_FRONT | G_CULL_BACK, 0);
        call_list(lamplight);
    }
    put(htx_dp(HTX_OP_SYNC_FULL, 0, 0));
    end_list();
    return frame;
}

static void check(htx_context *context, htx_status status)
{
    if (status != HTX_OK)
        die("%s: %s", htx_status_text(status), htx_message(context));
}

/* The video interface smooths the outlines. It weaves so many rows from two fields. */
static picture show(htx_context *context)
{
    enum { LEFT = 108, TOP = 34, LINES = 524, BLANK_COLUMNS = 8 };
    uint32_t registers[HTX_VI_REGISTER_COUNT] = {
        [HTX_VI_CONTROL] = HTX_VI_32BIT | HTX_VI_DIVOT | HTX_VI_INTERLACE | HTX_VI_AA_ALWAYS,
        [HTX_VI_WIDTH] = WIDTH,
        [HTX_VI_V_SYNC] = LINES,
        [HTX_VI_H_VIDEO] = LEFT << 16 | (LEFT + WIDTH),
        [HTX_VI_V_VIDEO] = TOP << 16 | (TOP + HEIGHT),
        [HTX_VI_X_SCALE] = HTX_5_10(1),
        [HTX_VI_Y_SCALE] = HTX_5_10(2)};
    static uint8_t fields[HTX_PICTURE_HEIGHT_MAX][HTX_PICTURE_WIDTH][4];
    for (uint32_t field = 0; field < 2; field++) {
        registers[HTX_VI_ORIGIN] = SCREEN + field * 4 * WIDTH;
        for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
            check(context, htx_set_vi_register(context, i, registers[i]));
        check(context, htx_scanout(context, **fields, sizeof *fields, sizeof fields));
    }
    picture shown = new_picture(WIDTH - 2 * BLANK_COLUMNS, HEIGHT - 2);
    for (size_t y = 0; y < shown.height; y++)
        memcpy(shown.pixels + 4 * y * shown.width, fields[y][BLANK_COLUMNS],
               (size_t)4 * shown.width);
    return shown;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 || argv[1][0] == '-')
        return example_usage("lighthouse OUT.png [CAPTURE]");
    htx_context *context = NULL;
    htx_status status = htx_create(&(htx_desc){0}, &context);
    if (status != HTX_OK)
        die("%s", htx_status_text(status));
    start_writing(context, COMMANDS, DATA);
    const uint32_t task[HTX_TASK_WORDS] = {[HTX_TASK_TYPE] = HTX_TASK_GRAPHICS,
                                           [HTX_TASK_TEXT] = MICROCODE,
                                           [HTX_TASK_MATRIX_STACK] = MATRIX_STACK,
                                           [HTX_TASK_MATRIX_STACK_SIZE] = MATRIX_STACK_SIZE,
                                           [HTX_TASK_LIST] = write_frame()};

    output *capture = argc > 2 ? open_output(argv[2]) : NULL;
    if (capture)
        check(context,
              htx_start_recording(context, &(htx_writer){.write = write_output, .user = capture}));
    check(context, htx_name_microcode(context, MICROCODE, "F3DEX2-2.08"));
    check(context, htx_run_task(context, task));
    picture shown = show(context);
    check(context, htx_stop_recording(context));
    if (capture)
        close_output(capture);

    write_png(argv[1], &shown);
    free(shown.pixels);
    htx_destroy(context);
    return EXIT_SUCCESS;
}
