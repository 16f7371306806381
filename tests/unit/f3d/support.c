#include "tests/unit/f3d/support.h"

#include <halftexel/rdp.h>
#include <string.h>

enum { TEXT = 0x400 };

script f3d;

static double fixed_15_16(uint32_t whole, uint32_t fraction)
{
    return (int16_t)whole + (fraction & 0xFFFF) / 65536.0;
}

/* Each value has its four whole halves in two words, and its fractions four words on. */
static void read_channels(double channels[4], const uint32_t *words)
{
    for (size_t i = 0; i < 4; i++) {
        int shift = i % 2 ? 0 : 16;
        channels[i] = fixed_15_16(words[i / 2] >> shift, words[4 + i / 2] >> shift);
    }
}

static triangle read_triangle(const uint32_t *words)
{
    triangle read = {words, .top = (int16_t)words[1] / 4.0,
                     .middle = (int16_t)(words[1] >> 16) / 4.0, .bottom = (int16_t)words[0] / 4.0,
                     .middle_x = (int32_t)words[2] / 65536.0};
    if (words[0] >> 24 & HTX_TRIANGLE_SHADE) {
        read_channels(read.color, words + 8);
        read_channels(read.color_per_x, words + 10);
        read_channels(read.color_per_y, words + 18);
    }
    return read;
}

static void keep_words(void *user, const htx_emitted *emitted)
{
    (void)user;
    uint32_t *words = f3d.words + f3d.word_count;
    f3d.word_count += emitted->count;
    cr_assert_leq(f3d.word_count, sizeof f3d.words / sizeof *f3d.words);
    memcpy(words, emitted->words, 4 * emitted->count);
    for (; words < f3d.words + f3d.word_count; words += htx_command_length(*words)) {
        if ((*words >> 24 & 0x38) != HTX_OP_TRIANGLE)
            continue;
        cr_assert_lt(f3d.count, sizeof f3d.triangles / sizeof *f3d.triangles);
        f3d.triangles[f3d.count++] = read_triangle(words);
    }
}

void begin_list_on(htx_desc desc, const char *build, uint32_t mode)
{
    htx_destroy(f3d.context);
    f3d = (script){.next = LIST, .data = DATA, .fast = strstr(build, "Fast3D")};
    f3d.first = f3d.fast || strstr(build, "-1.");
    desc.rdram_size = RDRAM_SIZE;
    cr_assert_eq(htx_create(&desc, &f3d.context), HTX_OK);
    cr_assert_eq(htx_name_microcode(f3d.context, TEXT, build), HTX_OK);
    htx_set_sink(f3d.context, &(htx_sink){.on_words = keep_words, .skip_drawing = true});

    /* The quotient by w comes out a little short, which the extra quarter pixel makes up for. */
    enum { VIEWPORT = 0x080008, FIRST_VIEWPORT = 0x800010 };
    const uint32_t viewport[4] = {256 << 16 | 256, 511 << 16, 256 << 16 | 256, 511 << 16};
    const double unit = 1 / 256.0, nudge = unit / 2;
    add_command(f3d.first ? FIRST_MOVE_MEM : MOVE_MEM, f3d.first ? FIRST_VIEWPORT : VIEWPORT,
                add_data(viewport, 4));
    add_matrix(LOAD_PROJECTION,
               (const double[16]){unit, [5] = unit, [10] = unit, [12] = nudge, -nudge, 0, 1});
    add_translation(LOAD_MODEL, 0, 0, 0);
    add_command(f3d.first ? FIRST_SET_MODE : GEOMETRY_MODE, 0, mode);
}

void begin_list(const char *build, uint32_t mode)
{
    begin_list_on((htx_desc){0}, build, mode);
}

void add_command(uint32_t opcode, uint32_t rest, uint32_t w1)
{
    htx_gfx command = {opcode << 24 | rest, w1};
    cr_assert_eq(htx_write_list(f3d.context, f3d.next, &command, 1), HTX_OK);
    f3d.next += 8;
}

uint32_t add_data(const uint32_t *words, size_t count)
{
    uint32_t address = f3d.data;
    for (size_t i = 0; i < count; i += 2, f3d.data += 8)
        cr_assert_eq(htx_write_list(f3d.context, f3d.data, &(htx_gfx){words[i], words[i + 1]}, 1),
                     HTX_OK);
    return address;
}

void add_matrix(uint32_t flags, const double elements[16])
{
    uint32_t words[16] = {0};
    for (size_t i = 0; i < 16; i++) {
        uint32_t element = (uint32_t)(int32_t)(elements[i] * 65536);
        words[i / 2] = words[i / 2] << 16 | element >> 16;
        words[8 + i / 2] = words[8 + i / 2] << 16 | (element & 0xFFFF);
    }
    uint32_t first_flags = (flags >> 2) | (flags & 2) | (~flags & 1) << 2;
    add_command(f3d.first ? FIRST_MATRIX : MATRIX,
                f3d.first ? first_flags << 16 | 64 : 0x380000 | flags, add_data(words, 16));
}

void add_translation(uint32_t flags, double x, double y, double z)
{
    add_matrix(flags, (const double[16]){1, [5] = 1, [10] = 1, [12] = x, y, z, 1});
}

static uint32_t halves(int16_t high, int16_t low)
{
    return (uint32_t)(uint16_t)high << 16 | (uint16_t)low;
}

void add_vertices(uint32_t first, uint32_t count, const vertex *vertices)
{
    uint32_t address = f3d.data;
    for (const vertex *v = vertices; v < vertices + count; v++)
        add_data(
            (const uint32_t[]){halves(v->x, v->y), halves(v->z, 0), halves(v->s, v->t), v->color},
            4);
    if (f3d.fast)
        add_command(FIRST_VERTEX, (count - 1) << 20 | first << 16 | 16 * count, address);
    else if (f3d.first)
        add_command(FIRST_VERTEX, first << 17 | count << 10 | (16 * count - 1), address);
    else
        add_command(VERTEX, count << 12 | 2 * (first + count), address);
}

uint32_t corner_bytes(uint32_t a, uint32_t b, uint32_t c)
{
    return (f3d.fast ? 10 : 2) * (a << 16 | b << 8 | c);
}

void add_triangle(uint32_t a, uint32_t b, uint32_t c)
{
    if (f3d.first)
        add_command(FIRST_TRIANGLE, 0, corner_bytes(a, b, c));
    else
        add_command(TRIANGLE, corner_bytes(a, b, c), 0);
}

void add_corners(uint32_t first, int16_t x, int16_t y, int16_t z, uint32_t color)
{
    add_vertices(first, 3,
                 (const vertex[]){{x, y, z, .color = color},
                                  {(int16_t)(x + 64), y, z, .color = color},
                                  {x, (int16_t)(y + 64), z, .color = color}});
}

htx_status run_list(void)
{
    const uint32_t task[HTX_TASK_WORDS] = {[HTX_TASK_TYPE] = HTX_TASK_GRAPHICS,
                                           [HTX_TASK_TEXT] = TEXT,
                                           [HTX_TASK_MATRIX_STACK] = STACK,
                                           [HTX_TASK_MATRIX_STACK_SIZE] = STACK_SIZE,
                                           [HTX_TASK_LIST] = LIST};
    add_command(f3d.first ? FIRST_END : END, 0, 0);
    return htx_run_task(f3d.context, task);
}

void assert_draws(size_t triangles)
{
    cr_assert_eq(run_list(), HTX_OK, "%s", htx_message(f3d.context));
    cr_assert_eq(f3d.count, triangles, "%zu triangles, not %zu", f3d.count, triangles);
}

void assert_refused(htx_status status, const char *command, const char *cause)
{
    cr_assert_eq(run_list(), status, "for \"%s\": %s", cause, htx_message(f3d.context));
    const char *message = htx_message(f3d.context);
    cr_assert(strncmp(message, command, strlen(command)) == 0 && strstr(message, cause), "%s",
              message);
}

uint32_t rdram_word(uint32_t address)
{
    uint8_t bytes[4];
    cr_assert_eq(htx_read_rdram(f3d.context, address, bytes, sizeof bytes), HTX_OK);
    return (uint32_t)bytes[0] << 24 | (uint32_t)(bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
}
