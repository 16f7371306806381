/* s2dex/COMMAND/WAY: 8x8 sprites, lowered and not drawn, drawn from a list, and drawn by direct
 * calls with the image in host memory. */
#include "bench/suites.h"

#include <halftexel/s2dex.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000, LIST = 0x10000, STRUCTURES = 0x20000, IMAGE = 0x80000, SCREEN = 0x100000 };

typedef enum way { LOWER, BY_LIST, DIRECT, WAYS } way;

typedef struct command {
    const char *name;
    htx_gfx (*build)(htx_generation generation, uint32_t address);
    htx_status (*call)(htx_context *context, const htx_sprite *sprite);
    bool loads, turns;
    way way;
} command;

typedef struct work {
    uint8_t image[2 * 8 * 8];
    htx_texture texture;
    htx_sprite sprites[COUNT];
    htx_gfx list[COUNT + 8];
} work;

static bool prepare(htx_context *context, const command *choice, work *made)
{
    const htx_matrix turn = {56756, -32768, 32768, 56756, {0, 0, 1024, 1024}};
    for (size_t i = 0; i < sizeof made->image; i++)
        made->image[i] = (uint8_t)(37 * i);
    made->texture =
        (htx_texture){HTX_OBJLT_TXTRBLOCK,           IMAGE,    0, HTX_GS_TB_TSIZE(8 * 8, HTX_16BIT),
                      HTX_GS_TB_TLINE(8, HTX_16BIT), .flag = 1};
    bool failed = htx_write_rdram(context, IMAGE, made->image, sizeof made->image) ||
                  htx_write_matrix(context, STRUCTURES, &turn);

    htx_gfx *next = made->list;
    *next++ = htx_dp_set_color_image(HTX_RGBA, HTX_16BIT, 320, SCREEN);
    *next++ = htx_dp_set_scissor(0, 0, 320, 240);
    *next++ = htx_sp_set_other_mode_h(HTX_S2DEX2, 19, 3, HTX_MODE_1CYCLE);
    *next++ = htx_dp_combine_texel();
    if (choice->turns)
        *next++ = htx_sp_obj_matrix(HTX_S2DEX2, STRUCTURES);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t texture = STRUCTURES + (i + 1) * (HTX_TEXTURE_SIZE + HTX_SPRITE_SIZE);
        uint32_t sprite = texture + HTX_TEXTURE_SIZE;
        made->sprites[i] = (htx_sprite){(int16_t)(400 + i * 37 % 600),
                                        1024,
                                        32 * 8,
                                        (int16_t)(i * 53 % 400),
                                        1024,
                                        32 * 8,
                                        2,
                                        .size = HTX_16BIT};
        failed = failed || htx_write_texture(context, texture, &made->texture) ||
                 htx_write_sprite(context, sprite, &made->sprites[i]);
        *next++ = choice->build(HTX_S2DEX2, choice->loads ? texture : sprite);
    }
    *next++ = htx_sp_end_display_list(HTX_S2DEX2);
    made->texture.address = 0;
    return !failed && !htx_write_list(context, LIST, made->list, (size_t)(next - made->list)) &&
           !htx_run_display_list(context, HTX_S2DEX2, LIST);
}

static bool call_each(htx_context *context, const command *choice, const work *made)
{
    for (size_t i = 0; i < COUNT; i++)
        if ((choice->loads &&
             htx_obj_load_txtr(context, &made->texture, made->image, sizeof made->image)) ||
            choice->call(context, &made->sprites[i]))
            return false;
    return true;
}

static void time_command(bench_state *state, const void *argument)
{
    const command *choice = argument;
    htx_context *context = NULL;
    work *made = malloc(sizeof *made);
    bool fine =
        made && htx_create(&(htx_desc){0}, &context) == HTX_OK && prepare(context, choice, made);
    if (fine)
        htx_set_sink(context, &(htx_sink){.skip_drawing = choice->way == LOWER});
    while (fine && bench_running(state))
        fine = choice->way == DIRECT ? call_each(context, choice, made)
                                     : htx_run_display_list(context, HTX_S2DEX2, LIST) == HTX_OK;
    if (fine)
        bench_count(state, "sprites", COUNT);
    else
        bench_fail(state, context ? htx_message(context) : "out of memory");
    htx_destroy(context);
    free(made);
}

void add_s2dex_benchmarks(void)
{
    static const char *const ways[WAYS] = {"lower", "list", "direct"};
    static const command commands[] = {
        {"rectangle", htx_sp_obj_rectangle, htx_obj_rectangle, .loads = false},
        {"load-rectangle", htx_sp_obj_load_tx_rect, htx_obj_rectangle, .loads = true},
        {"sprite", htx_sp_obj_sprite, htx_obj_sprite, .turns = true},
    };
    for (size_t i = 0; i < WAYS * sizeof commands / sizeof *commands; i++) {
        command choice = commands[i / WAYS];
        choice.way = (way)(i % WAYS);
        char name[64];
        (void)snprintf(name, sizeof name, "s2dex/%s/%s", choice.name, ways[choice.way]);
        bench_add(name, time_command, &choice, sizeof choice, BENCH_WALL_CLOCK);
    }
}
