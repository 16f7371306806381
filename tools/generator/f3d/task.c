/* A 3D task: a view, and then steps that change the state, draw, or steer the list. */
#include "author.h"

#include <string.h>

const char *const gen_topic_names[GEN_TOPIC_COUNT] = {
    "tri-flat",   "tri-smooth",    "tri-texture", "tri-depth", "tri-edge",  "matrices",
    "lights",     "point-lights",  "texgen",      "fog",       "cull-face", "clip-side",
    "clip-depth", "modify-vertex", "cull-dl",     "branch-z",  "calls",     "rectangles",
    "lines",      "load-ucode",    "dma"};

/* The structure area holds S2DEX's structures, then G_DMA_IO's buffer, then the matrix stack. */
enum { DMA_BUFFER = GEN_STACK_OFFSET - 256, STACK_SIZE = 1024 };

/* Where the microcodes that a list can swap to are in `microcodes`. */
enum { OWN, SPRITES };

static void take_steps(author *a, uint32_t count);

static bool has_room(const author *a)
{
    return 4 * a->b->made->count < COMMAND_AREA / 2 && a->used < TEXTURE_AREA / 2;
}

static uint32_t any_vertex(author *a)
{
    uint32_t vertex = below(a->b, a->dialect.vertices);
    while (!(a->loaded >> vertex & 1))
        vertex = (vertex + 1 + below(a->b, 7)) % a->dialect.vertices;
    return vertex;
}

/* Neighbours in the buffer are the ones that share coordinates. */
static void choose_corners(author *a, uint32_t *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = i ? (corners[i - 1] + 1) % a->dialect.vertices : 0;
        corners[i] = i && a->loaded >> next & 1 && chance(a->b, 55) ? next : any_vertex(a);
    }
}

static void draw(author *a)
{
    builder *b = a->b;
    if (!a->loaded || chance(b, 70))
        gen_load_vertices(a);
    for (uint32_t count = 1 + below(b, chance(b, 90) ? 6 : 30); count; count--) {
        uint32_t corners[6];
        choose_corners(a, corners, COUNT_OF(corners));
        if (chance(b, a->dialect.lines ? 70 : 1))
            gen_put_line(a, corners, below(b, wild(b) ? 256 : 8));
        else if (chance(b, 50))
            gen_put_triangle(a, corners);
        else
            gen_put_triangles(a, corners);
    }
    b->drawn = true;
}

static void modify_vertex(author *a)
{
    builder *b = a->b;
    uint32_t field = COLOR_FIELD + 4 * below(b, 4);
    uint32_t word = any(b);
    if (field == SCREEN_FIELD) {
        int32_t x = or_wild(b, between(b, -40, 2 * a->half_width_10_2), 16);
        word = halves_of(x, or_wild(b, between(b, -40, 2 * a->half_height_10_2), 16));
    } else if (field == DEPTH_FIELD && !wild(b)) {
        word &= 0x03FFFFFF;
    }
    gen_modify_vertex(a, any_vertex(a), field, word);
}

static void draw_rectangle(author *a)
{
    builder *b = a->b;
    if (chance(b, 50))
        gen_choose_texture(b);
    if (chance(b, 20))
        gen_load_palette(b);
    box area = gen_any_box(b);
    uint32_t first = pair((uint32_t)area.x_10_2, (uint32_t)area.y_10_2);
    uint32_t last =
        pair((uint32_t)(area.x_10_2 + area.width_10_2), (uint32_t)(area.y_10_2 + area.height_10_2));
    if (chance(b, 30)) {
        put(b, HTX_OP_FILL_RECTANGLE, last, first);
        return;
    }
    put(b, chance(b, 20) ? HTX_OP_TEXTURE_RECTANGLE_FLIP : HTX_OP_TEXTURE_RECTANGLE, last,
        b->tile << 24 | first);
    gen_put_half(a, 1, any(b) & 0x07FF07FF);
    gen_put_half(a, 2, chance(b, 50) ? 0x04000400 : any(b));
}

/* --- Steering --- */

/* Makes the word at this index the address of the next command. */
static void point_here(author *a, size_t index)
{
    gen_case *made = a->b->made;
    made->words[index] = gen_address_of(a, made->list + 4 * (uint32_t)made->count);
}

/* Returns the index of the target. */
static size_t put_jump(author *a, bool calls)
{
    gen_put_list(a, 0x06, 0xDE, calls ? 0 : 0x10000, 0);
    return a->b->made->count - 1;
}

static void put_end(author *a)
{
    gen_put_list(a, 0xB8, 0xDF, 0, 0);
}

/* What follows cannot rely on anything that these steps load. */
static void take_skippable_steps(author *a)
{
    author before = *a;
    a->skippable = true;
    take_steps(a, 1 + below(a->b, 3));
    a->skippable = before.skippable;
    a->loaded = before.loaded;
}

/* The called list lies just after its call, and a branch goes round it. */
static void call(author *a, uint32_t levels, void (*write_body)(author *))
{
    if (!levels) {
        write_body(a);
        return;
    }
    size_t body = put_jump(a, true);
    size_t after = put_jump(a, false);
    point_here(a, body);
    a->depth++;
    call(a, levels - 1, write_body);
    a->depth--;
    put_end(a);
    point_here(a, after);
}

static void set_segment(author *a)
{
    a->segment = 1 + below(a->b, 15);
    gen_move_word(a, SEGMENT_WORD, 4 * a->segment, a->b->made->base);
}

static void call_lists(author *a)
{
    builder *b = a->b;
    if (chance(b, 10))
        gen_put_list(a, 0x00, 0xE0, 0, 0); /* the microcode's no-op */
    if (chance(b, 10))
        gen_put_list(a, 0xC0, 0x00, 0, 0); /* the RDP's */
    if (!a->skippable && chance(b, 30))
        set_segment(a);
    uint32_t deepest = a->dialect.family == EX2 && !wild(b) ? 18 : 20;
    uint32_t levels = chance(b, 75) ? 1 : 1 + below(b, deepest);
    call(a, a->depth + levels > deepest ? 0 : levels, take_skippable_steps);
}

static void cull_then_draw(author *a)
{
    uint32_t first = any_vertex(a);
    uint32_t last = first;
    while (last + 1 < a->dialect.vertices && a->loaded >> (last + 1) & 1 && chance(a->b, 70))
        last++;
    if (!a->dialect.clipping_switch || a->geometry & CLIPPING)
        gen_cull_list(a, first, last);
    take_skippable_steps(a);
}

static void cull_list(author *a)
{
    call(a, 1, cull_then_draw);
}

static void branch_on_depth(author *a)
{
    builder *b = a->b;
    if (a->dialect.family == FAST)
        return;
    uint32_t vertex = any_vertex(a);
    uint32_t limit = below(b, 0x04000000);
    if (chance(b, 30)) /* F3DZEX compares w */
        limit = (uint32_t)(a->distance + any_magnitude(b, 6));
    else if (chance(b, 50))
        gen_modify_vertex(a, vertex, DEPTH_FIELD, limit + (uint32_t)between(b, -1, 1));
    gen_put_half(a, 1, 0);
    size_t target = b->made->count - 1;
    gen_put_list(a, 0xB0, 0x04, 5 * vertex << 12 | 2 * vertex,
                 (uint32_t)or_wild(b, (int32_t)limit, 32));
    take_skippable_steps(a);
    point_here(a, target);
}

/* Writes part of the matrices or the viewport out, or reads the buffer over them. */
static void move_by_dma(author *a)
{
    builder *b = a->b;
    if (a->dialect.family != EX2)
        return;
    uint32_t dmem = chance(b, 80) ? 8 * below(b, 16) : 0xE0;
    uint32_t size = 1 + below(b, dmem == 0xE0 ? 16 : 64);
    uint32_t writes = chance(b, 70);
    gen_put_list(a, 0, 0xD6, writes << 23 | dmem / 8 << 13 | (size - 1),
                 gen_address_of(a, b->structures + DMA_BUFFER));
}

/* --- Swapping microcodes --- */

static void begin(author *a, uint32_t slot)
{
    a->dialect = gen_dialect_of(a->b->made->microcodes[slot]);
    a->loaded = a->lights = 0;
    a->geometry = CLIPPING;
    set_segment(a);
    gen_choose_scissor(a->b);
    gen_choose_view(a);
    gen_choose_surface(a);
    gen_load_vertices(a);
}

static void load_microcode(author *a, uint32_t slot)
{
    uint32_t text = gen_microcode_address(slot) | (chance(a->b, 50) ? 0x80000000 : 0);
    gen_put_half(a, 1, text + GEN_DATA_OFFSET);
    gen_put_list(a, 0xAF, 0xDD, GEN_DATA_SIZE - 1, text);
}

static void draw_sprites(author *a)
{
    builder *b = a->b;
    load_microcode(a, SPRITES);
    size_t body = put_jump(a, true);
    size_t after = put_jump(a, false);
    b->made->words[body] = b->made->list + 4 * (uint32_t)b->made->count;
    b->made->generation = a->dialect.family == EX2 ? HTX_S2DEX2 : HTX_S2DEX1;
    gen_choose_scissor(b);
    gen_write_list(b, a->context, 1 + below(b, 2));
    b->made->generation = HTX_NOT_S2DEX;
    b->made->words[after] = b->made->list + 4 * (uint32_t)b->made->count;
    a->drew_sprites = true;
}

static void swap_microcode(author *a)
{
    builder *b = a->b;
    if (a->dialect.family == FAST || a->skippable)
        return;
    if (!a->drew_sprites && chance(b, 50))
        draw_sprites(a);
    uint32_t slot = chance(b, 50) ? OWN : (uint32_t)between(b, SPRITES + 1, GEN_MICROCODES - 1);
    load_microcode(a, slot);
    begin(a, slot);
}

/* --- The task --- */

static void change_surface(author *a)
{
    if (a->skippable)
        return;
    if (chance(a->b, 10))
        gen_choose_view(a);
    gen_choose_surface(a);
    if (!a->loaded)
        gen_load_vertices(a);
}

static void take_steps(author *a, uint32_t count)
{
    static const struct {
        void (*take)(author *);
        gen_topic topic;  /* makes it likely */
        uint32_t percent; /* under other topics */
    } steps[] = {{change_surface, GEN_CULL_FACE, 45},
                 {gen_change_matrices, GEN_MATRICES, 35},
                 {gen_change_matrices, GEN_MATRICES, 5},
                 {gen_change_light, GEN_LIGHTS, 15},
                 {modify_vertex, GEN_MODIFY_VERTEX, 5},
                 {modify_vertex, GEN_MODIFY_VERTEX, 0},
                 {move_by_dma, GEN_DMA, 0},
                 {draw_rectangle, GEN_RECTANGLES, 4},
                 {swap_microcode, GEN_LOAD_UCODE, 0},
                 {call_lists, GEN_CALLS, 4},
                 {cull_list, GEN_CULL_DL, 3},
                 {branch_on_depth, GEN_BRANCH_Z, 3}};
    for (; count && has_room(a); count--) {
        for (size_t i = 0; i < COUNT_OF(steps) && has_room(a); i++) {
            uint32_t likely = a->skippable ? 30 : 70;
            if (chance(a->b, steps[i].topic == a->topic ? likely : steps[i].percent))
                steps[i].take(a);
        }
        draw(a);
    }
}

const char *gen_3d_microcode(size_t index)
{
    for (size_t i = 0; htx_microcode_name(i); i++)
        if (strncmp(htx_microcode_name(i), "S2DEX", 5) != 0 && index-- == 0)
            return htx_microcode_name(i);
    return NULL;
}

void gen_give_names(const gen_case *made, htx_context *context)
{
    for (uint32_t slot = 0; slot < GEN_MICROCODES && made->microcodes[slot]; slot++)
        htx_name_microcode(context, gen_microcode_address(slot), made->microcodes[slot]);
}

void gen_name_microcodes(const char *microcode, const char *names[GEN_MICROCODES])
{
    static const char *const partners[][GEN_MICROCODES - 1] = {
        [EX1] = {"S2DEX-1.07", "F3DEX-1.23", "F3DLX-1.23", "L3DEX-1.23"},
        [EX2] = {"S2DEX2-2.08", "F3DEX2-2.08", "F3DEX2.Rej-2.08", "L3DEX2-2.08"},
        {"S2DEX2-2.08-xbus", "F3DEX2-2.08-xbus", "F3DEX2-2.08-xbus", "F3DEX2-2.08-xbus"}};
    size_t row = strstr(microcode, "-xbus") ? EX2 + 1 : gen_dialect_of(microcode).family;
    names[OWN] = microcode;
    for (size_t slot = OWN + 1; slot < GEN_MICROCODES; slot++)
        names[slot] = partners[row][slot - 1];
}

static void describe_task(const builder *b)
{
    gen_case *made = b->made;
    uint32_t text = gen_microcode_address(OWN);
    const uint32_t words[16] = {1,
                                4, /* OS_TASK_LOADABLE */
                                GEN_BOOT,
                                GEN_BOOT_SIZE,
                                text,
                                0x1000,
                                text + GEN_DATA_OFFSET,
                                GEN_DATA_SIZE,
                                b->structures + GEN_STACK_OFFSET,
                                STACK_SIZE,
                                GEN_FIFO,
                                GEN_BOOT,
                                made->list,
                                4 * (uint32_t)made->count,
                                GEN_BOOT + GEN_BOOT_SIZE,
                                0xC00};
    memcpy(made->task, words, sizeof words);
}

void gen_write_task(builder *b, htx_context *context, const char *microcode, gen_topic topic,
                    uint32_t steps)
{
    gen_case *made = b->made;
    author a = {.b = b, .context = context, .topic = topic};
    gen_name_microcodes(microcode, made->microcodes);
    begin(&a, OWN);
    take_steps(&a, steps);
    put(b, HTX_OP_SYNC_FULL, 0, 0);
    put_end(&a);
    memcpy(made->memory + (made->list - made->base) / 4, made->words, 4 * made->count);
    describe_task(b);
}

void gen_damage_task(builder *b)
{
    gen_case *made = b->made;
    uint32_t *list = made->memory + (made->list - made->base) / 4;
    bool second = gen_dialect_of(made->microcodes[OWN]).family == EX2;
    uint32_t no_op = second ? 0xE0000000 : 0;
    uint32_t load = second ? 0xDD : 0xAF;
    for (uint32_t count = 1 + below(b, 3); count; count--) {
        uint32_t *command = list + 2 * below(b, (uint32_t)made->count / 2 - 1);
        bool is_rdp = command[0] >> 24 >= 0xE6;
        uint32_t flip = 1U << below(b, 32);
        /* A microcode that has a name is trusted, so swaps stay whole. */
        if (command[0] >> 24 == load || command[2] >> 24 == load || (is_rdp && chance(b, 90))) {
            count++;
        } else if (chance(b, 30)) {
            command[0] = no_op;
        } else if (chance(b, 65)) {
            command[0] ^= flip;
        } else { /* but no address is moved into the microcode, which the HLE does without */
            command[1] ^= flip & ~(uint32_t)GEN_WINDOW;
        }
    }
}
