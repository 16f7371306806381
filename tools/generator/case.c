/* A case: its memory, and a short run of primitives with changes of state between them. */
#include "builder.h"

#include <stdlib.h>
#include <string.h>

enum { POOL = 1 << 20, PATCH = 4 << 10 };

/* One case in this many is a 3D task. It is odd, so that tasks meet both layouts, and prime to the
 * number of topics. */
enum { TASK_PERIOD = 13 };

struct gen_source {
    gen_case made;
    uint32_t pool[POOL / 4]; /* copying from here is far quicker than drawing random numbers */
    uint8_t hidden_pool[POOL / 2];
    uint64_t seed;
    uint32_t rdram_size;
    bool portable;
    htx_context *author;
};

/* Noise alone would seldom be opaque, saturated, fully covered or far away. */
static void fill_patch(uint64_t *random, uint32_t *words, uint8_t *hidden)
{
    uint32_t kind = next_random(random) % 12;
    for (size_t i = 0; i < PATCH / 4; i++) {
        uint32_t word = next_random(random);
        uint32_t more = next_random(random);
        switch (kind) {
        case 0: word |= 0x00010001; break;
        case 1: word |= 0xFF; break;
        case 2: word = (word & 0x01010101) * 255; break;
        case 3: word = more >> 29 && i ? words[i - 1] : word; break;
        case 4: word = 0xFFFCFFFC; break;
        case 5: word |= 0xE000E000; break;
        default: break;
        }
        words[i] = word;
        hidden[2 * i] = kind == 0 ? 3 : more & 3;
        hidden[2 * i + 1] = kind == 0 ? 3 : more >> 2 & 3;
    }
}

gen_source *gen_open(uint64_t seed, size_t rdram_size, bool portable)
{
    gen_source *source = calloc(1, sizeof *source);
    if (!source)
        return NULL;
    htx_desc desc = {.rdram = source->made.memory,
                     .rdram_size = GEN_WINDOW,
                     .hidden = source->made.hidden,
                     .backend = HTX_BACKEND_REF};
    if (htx_create(&desc, &source->author) != HTX_OK) {
        free(source);
        return NULL;
    }
    for (size_t at = 0; at < POOL; at += PATCH)
        fill_patch(&seed, source->pool + at / 4, source->hidden_pool + at / 2);
    source->seed = (uint64_t)next_random(&seed) << 32;
    source->rdram_size = (uint32_t)rdram_size;
    source->portable = portable;
    return source;
}

void gen_close(gen_source *source)
{
    if (source)
        htx_destroy(source->author);
    free(source);
}

static void lay_out_memory(builder *b, const gen_source *source)
{
    gen_case *made = b->made;
    uint32_t from = below(b, (POOL - GEN_WINDOW) / 4);
    memcpy(made->memory, source->pool + from, sizeof made->memory);
    memcpy(made->hidden, source->hidden_pool + 2 * from, sizeof made->hidden);

    b->at_end = chance(b, 50);
    if (b->at_end) {
        made->base = source->rdram_size - GEN_WINDOW;
        b->outer_slot = source->rdram_size - IMAGE_SLOT;
        b->inner_slot = b->outer_slot - IMAGE_SLOT;
        b->textures = b->inner_slot - SLACK - TEXTURE_AREA;
        made->list = made->base;
    } else {
        made->base = b->outer_slot = 0;
        b->inner_slot = IMAGE_SLOT;
        b->textures = 2 * IMAGE_SLOT + SLACK;
        made->list = b->textures + TEXTURE_AREA;
    }
    b->structures = made->list + COMMAND_AREA;
}

/* Each part of the state often stays, so that whatever a back end keeps of it is used again. */
static void change_state(builder *b)
{
    bool new_image = chance(b, b->made->large ? 3 : 10);
    if (new_image)
        gen_choose_images(b);
    else if (chance(b, 10))
        gen_choose_scissor(b);
    if (new_image || chance(b, 40))
        gen_choose_modes(b, gen_any_cycle(b));
    if (chance(b, 35))
        gen_choose_combiner(b);
    gen_choose_colors(b, 12);
    if (chance(b, 45))
        gen_choose_texture(b);
    else if (chance(b, b->modes & HTX_MODE_TLUT ? 70 : 10))
        gen_load_palette(b);
    if (chance(b, 3))
        put(b, (htx_opcode)ONE_OF(b, HTX_OP_SYNC_PIPE, HTX_OP_SYNC_FULL, HTX_OP_NOOP), 0, 0);
}

/* Threads skip primitives that are outside their rows, and cut those that only just leave them. */
static void draw_specks(builder *b)
{
    b->speck = true;
    for (uint32_t count = below(b, 4); count > 0; count--)
        gen_draw_primitive(b);
    b->speck = false;
}

/* What may come between two primitives of a run, or only just ends it. */
static void change_little(builder *b)
{
    switch (below(b, b->portable ? 6 : 7)) {
    case 0:
    case 1: gen_choose_scissor(b); break;
    case 2:
        put(b, cycle_of(b) == HTX_FILL ? HTX_OP_SET_FILL_COLOR : HTX_OP_SET_PRIM_DEPTH, 0, any(b));
        break;
    case 3: gen_choose_colors(b, 12); break;
    case 4: b->tile = (b->tile + (uint32_t)ONE_OF(b, 1, 7)) & 7; break;
    case 5: b->levels = below(b, 8); break;
    default: {
        /* Most tiles start at zero, and copy mode's runs go on if that corner stays. */
        uint32_t moved = (uint32_t)ONE_OF(b, 0, 0, 0x03F000, 0x00003F, 0x03F03F);
        uint32_t corner = any(b) & moved;
        put(b, HTX_OP_SET_TILE_SIZE, corner, b->tile << 24 | (any(b) & 0x0FF0FF));
        break;
    }
    }
}

/* Words that the case already has. */
typedef struct stretch {
    size_t first, end;
} stretch;

static stretch choose_another_mode(builder *b)
{
    size_t first = b->made->count;
    gen_choose_modes(b, chance(b, 60) ? HTX_1CYCLE : HTX_2CYCLE);
    gen_choose_combiner(b);
    return (stretch){first, b->made->count};
}

static void say_again(gen_case *made, stretch words)
{
    for (size_t i = words.first; i < words.end; i++)
        made->words[made->count++] = made->words[i];
}

/* Primitives share a batch over these, unless the level of detail's two fields change. */
static void recolor(builder *b)
{
    uint32_t levels = chance(b, 10) ? any(b) & (uint32_t)ONE_OF(b, 0x1F00, 0x00FF) : 0;
    htx_opcode opcode = chance(b, 60) ? HTX_OP_SET_PRIM_COLOR : HTX_OP_SET_ENV_COLOR;
    put(b, opcode, levels, any(b));
}

/* Small primitives on top of each other, so that they share batches, vectors and pixels. */
static void draw_crowd(builder *b)
{
    const size_t last_start = b->made->large ? GEN_WORDS_MAX / 8 : GEN_WORDS_MAX * 3 / 4;
    b->speck = b->crowded = true;
    b->crowd_x_10_2 = between(b, -16, 4 * (int32_t)b->image.width);
    b->crowd_y_10_2 = between(b, -8, 4 * (int32_t)b->image.height);
    b->crowd_spread_10_2 = ONE_OF(b, 4, 16, 32, 100);
    if (cycle_of(b) >= HTX_COPY) {
        b->dust = chance(b, 50);
        b->crowd_rectangles = (uint32_t)ONE_OF(b, 0, 50, 90, 100);
    }
    uint32_t restlessness = (uint32_t)ONE_OF(b, 0, 0, 5, 30);
    uint32_t count = 2 + below(b, chance(b, 15) ? 100 : 16);
    /* Games go back and forth between two modes, which the kernels walk together. */
    bool alternates = !b->portable && b->made->count < last_start && chance(b, 40);
    bool recolors = !b->portable && chance(b, 30);
    stretch modes[2] = {{0}};
    for (size_t i = 0; i < 2 && alternates; i++)
        modes[i] = choose_another_mode(b);
    for (; count > 0 && b->made->count < last_start; count--) {
        if (alternates && chance(b, 60))
            say_again(b->made, modes[below(b, 2)]);
        if (recolors && chance(b, 80))
            recolor(b);
        if (chance(b, restlessness))
            change_little(b);
        gen_draw_primitive(b);
    }
    b->speck = b->crowded = b->dust = false;
}

static builder begin_case(gen_source *source, uint64_t number)
{
    gen_case *made = &source->made;
    made->count = 0;
    made->large = made->scans_out = false;
    made->generation = HTX_NOT_S2DEX;
    memset(made->microcodes, 0, sizeof made->microcodes);
    return (builder){.made = made, .random = source->seed + number, .portable = source->portable};
}

static uint32_t any_wildness(builder *b)
{
    return (uint32_t)ONE_OF(b, 0, 0, 0, 4, 4, 12, 12, 35);
}

static void choose_first_state(builder *b, const gen_source *source)
{
    lay_out_memory(b, source);
    gen_choose_images(b);
    if (chance(b, 70))
        gen_fill_tmem(b);
    gen_choose_modes(b, gen_any_cycle(b));
    if (!wild(b))
        gen_choose_combiner(b);
    gen_choose_colors(b, wild(b) ? 50 : 100);
}

const gen_case *gen_make_task(gen_source *source, uint64_t number, const char *microcode)
{
    builder b = begin_case(source, number);
    b.wildness = any_wildness(&b);
    choose_first_state(&b, source);
    uint32_t steps = 1 + below(&b, 8);
    gen_write_task(&b, source->author, microcode, (gen_topic)(number % GEN_TOPIC_COUNT), steps);
    return b.made;
}

const gen_case *gen_make_damaged_task(gen_source *source, uint64_t number, const char *microcode)
{
    gen_make_task(source, number, microcode);
    builder b = {.made = &source->made, .random = ~(source->seed + number)};
    gen_damage_task(&b);
    return b.made;
}

static const char *any_microcode(builder *b)
{
    uint32_t count = 0;
    while (gen_3d_microcode(count))
        count++;
    b->random = ~b->random; /* apart from the task's own choices */
    return gen_3d_microcode(below(b, count));
}

const gen_case *gen_make_case(gen_source *source, uint64_t number)
{
    gen_case *made = &source->made;
    builder state = begin_case(source, number);
    builder *b = &state;
    if (number % TASK_PERIOD == TASK_PERIOD - 1 && !source->portable)
        return gen_make_task(source, number, any_microcode(b));
    made->large = below(b, 128) == 0;
    made->generation = chance(b, 25) ? (htx_generation)between(b, 1, 2) : HTX_NOT_S2DEX;
    b->wildness = any_wildness(b);
    b->flat = made->generation || chance(b, 45);
    b->backdrop = b->flat && !made->generation && !made->large && chance(b, 20);
    b->shadeless = b->portable && (made->generation || chance(b, 30));
    b->always_reads = chance(b, 30) && b->portable;
    choose_first_state(b, source);

    uint32_t steps = (uint32_t)(made->large ? between(b, 8, 24) : between(b, 1, 6));
    if (made->generation) {
        gen_write_list(b, source->author, steps);
    } else {
        gen_choose_texture(b);
        for (uint32_t i = 0; i < steps; i++) {
            if (i)
                change_state(b);
            gen_draw_primitive(b);
            if (chance(b, cycle_of(b) < HTX_COPY ? 15 : 40))
                draw_crowd(b);
            if (made->large)
                draw_specks(b);
        }
    }
    made->scans_out = below(b, 256) == 0 && !b->portable;
    if (made->scans_out)
        gen_choose_scanout(b);
    return made;
}

void gen_stage(const gen_case *made, htx_context *context)
{
    const htx_desc *desc = htx_get_desc(context);
    uint8_t *window = (uint8_t *)desc->rdram + made->base;
    htx_reset(context);
    gen_give_names(made, context);
    memcpy(desc->hidden + made->base / 2, made->hidden, sizeof made->hidden);
    if (desc->layout == HTX_LAYOUT_WORDS)
        memcpy(window, made->memory, sizeof made->memory);
    else
        gen_to_console_order(made->memory, window);
    for (unsigned i = 0; made->scans_out && i < HTX_VI_REGISTER_COUNT; i++)
        htx_set_vi_register(context, i, made->vi[i]);
}

htx_status gen_draw(const gen_case *made, htx_context *context)
{
    htx_status status = made->microcodes[0] ? htx_run_task(context, made->task)
                        : made->generation
                            ? htx_run_display_list(context, made->generation, made->list)
                            : htx_submit(context, made->words, made->count);
    htx_finish(context);
    return status;
}

void gen_to_console_order(const void *restrict words, void *restrict bytes)
{
    for (size_t at = 0; at < GEN_WINDOW; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        word = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap32(word) : word;
        memcpy((char *)bytes + at, &word, sizeof word);
    }
}

htx_status gen_record(const gen_case *made, const htx_writer *writer)
{
    htx_context *context = NULL;
    htx_status status = htx_create(&(htx_desc){.backend = HTX_BACKEND_REF}, &context);
    if (status != HTX_OK)
        return status;
    gen_stage(made, context);
    status = htx_start_recording(context, writer);
    if (status == HTX_OK) {
        gen_draw(made, context);
        htx_record_frame(context);
        status = htx_stop_recording(context);
    }
    htx_destroy(context);
    return status;
}

htx_status gen_record_case(const gen_options *options, uint64_t number, const htx_writer *writer)
{
    gen_source *source = gen_open(options->seed, HTX_RDRAM_MAX, options->portable || options->peer);
    htx_status status =
        source ? gen_record(gen_make_case(source, number), writer) : HTX_ERR_NO_MEMORY;
    gen_close(source);
    return status;
}
