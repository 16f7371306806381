/* The encodings of the three families. */
#include "author.h"

#include <string.h>

dialect gen_dialect_of(const char *microcode)
{
    const char *version = strchr(microcode, '-');
    family kind = !strncmp(microcode, "Fast3D", 6) ? FAST
                  : version && version[1] == '2'   ? EX2
                                                   : EX1;
    bool rejects = strstr(microcode, ".Rej");
    bool zelda = !strncmp(microcode, "F3DZEX", 6);
    return (dialect){.family = kind,
                     .vertices = kind == FAST ? 16 : 32U << rejects,
                     .lines = microcode[0] == 'L',
                     .point_lights = strstr(microcode, zelda ? "-2.08" : "PL"),
                     .early_halves = kind == FAST && strstr(microcode, "-2.0D"),
                     .clipping_switch = kind == EX1 && !strncmp(microcode, "F3DLX", 5)};
}

static bool second(const author *a)
{
    return a->dialect.family == EX2;
}

static void put_command(author *a, uint32_t opcode, uint32_t rest, uint32_t w1)
{
    put_gfx(a->b, (htx_gfx){opcode << 24 | (rest & 0xFFFFFF), w1});
}

void gen_put_list(author *a, uint32_t first_opcode, uint32_t second_opcode, uint32_t rest,
                  uint32_t w1)
{
    put_command(a, second(a) ? second_opcode : first_opcode, rest, w1);
}

uint32_t gen_address_of(author *a, uint32_t physical)
{
    if (chance(a->b, 60))
        return a->segment << 24 | (physical - a->b->made->base);
    return chance(a->b, 50) ? physical : 0x80000000 | physical;
}

uint32_t gen_store(author *a, const uint32_t *words, uint32_t count)
{
    builder *b = a->b;
    uint32_t address = b->textures + a->used;
    memcpy(b->made->memory + (address - b->made->base) / 4, words, count * sizeof *words);
    a->used += 4 * count;
    /* DMA ignores the low bits. */
    return gen_address_of(a, address + (wild(b) ? below(b, 8) : 0));
}

void gen_put_half(author *a, uint32_t which, uint32_t word)
{
    gen_put_list(a, 0xB5 - which - a->dialect.early_halves, which == 1 ? 0xE1 : 0xF1, 0, word);
}

void gen_move_word(author *a, word_kind kind, uint32_t offset, uint32_t word)
{
    if (kind == NORMALIZE_WORD && a->dialect.early_halves)
        put_command(a, 0xB4, 0, word);
    else
        gen_put_list(a, 0xBC, 0xDB, second(a) ? kind << 16 | offset : offset << 8 | kind, word);
}

static uint32_t first_generation_bits(uint32_t mode)
{
    uint32_t culling = mode & (CULL_FRONT | CULL_BACK);
    return (mode & ~(culling | SMOOTH | POINT_LIGHTING)) | culling << 3 | (mode & SMOOTH) >> 12;
}

void gen_set_geometry(author *a, uint32_t mode)
{
    const uint32_t all = ZBUFFER | SHADE | CULL_FRONT | CULL_BACK | FOG | LIGHTING | TEXGEN |
                         TEXGEN_LINEAR | SMOOTH | POINT_LIGHTING | CLIPPING;
    /* Vertices that were loaded with clipping off have no clip codes. */
    if (a->dialect.clipping_switch && mode & ~a->geometry & CLIPPING)
        a->loaded = 0;
    a->geometry = mode;
    if (second(a)) {
        put_command(a, 0xD9, ~all, mode);
    } else {
        put_command(a, 0xB6, 0, first_generation_bits(all));
        put_command(a, 0xB7, 0, first_generation_bits(mode));
    }
}

void gen_set_mode_field(author *a, bool high, uint32_t shift, uint32_t length, uint32_t bits)
{
    uint32_t field = second(a) ? (32 - shift - length) << 8 | (length - 1) : shift << 8 | length;
    gen_put_list(a, 0xB9U + high, 0xE2U + high, field, bits);
}

void gen_put_matrix(author *a, uint32_t flags, uint32_t address)
{
    if (second(a))
        put_command(a, 0xDA,
                    0x380000 | (flags & LOAD) | (flags & PROJECTION) << 2 | !(flags & PUSH),
                    address);
    else
        put_command(a, 0x01, flags << 16 | 64, address);
}

void gen_force_matrix(author *a, uint32_t address)
{
    static const uint32_t quarters[] = {0x9E, 0x98, 0x9A, 0x9C};
    if (second(a)) {
        put_command(a, 0xDC, 0x38000E, address);
        gen_move_word(a, POINT_WORD, 0, 0x10000);
        return;
    }
    for (uint32_t i = 0; i < COUNT_OF(quarters); i++)
        put_command(a, 0x03, quarters[i] << 16 | 16, address + 16 * i);
}

void gen_put_light(author *a, uint32_t slot, uint32_t address)
{
    if (second(a))
        put_command(a, 0xDC, 0x08000A | 3 * slot << 8, address);
    else
        put_command(a, 0x03, (0x82 + 2 * (slot < FIRST_LIGHT ? !slot : slot)) << 16 | 16, address);
}

void gen_put_vertices(author *a, uint32_t first, uint32_t count, uint32_t address)
{
    if (second(a))
        put_command(a, 0x01, count << 12 | (first + count) << 1, address);
    else if (a->dialect.family == EX1)
        put_command(a, 0x04, first << 17 | count << 10 | (16 * count - 1), address);
    else
        put_command(a, 0x04, (count - 1) << 20 | first << 16 | 16 * count, address);
    a->loaded |= (UINT64_MAX >> (64 - count)) << first;
}

void gen_modify_vertex(author *a, uint32_t vertex, uint32_t field, uint32_t word)
{
    if (a->dialect.family == FAST)
        gen_move_word(a, POINT_WORD, 40 * vertex + field, word);
    else
        gen_put_list(a, 0xB2, 0x02, field << 16 | 2 * vertex, word);
}

static uint32_t corner_bytes(const uint32_t corners[3])
{
    return corners[0] << 16 | corners[1] << 8 | corners[2];
}

void gen_put_triangle(author *a, const uint32_t corners[3])
{
    if (second(a))
        put_command(a, 0x05, 2 * corner_bytes(corners), 0);
    else if (a->dialect.family == EX1)
        put_command(a, 0xBF, 0, 2 * corner_bytes(corners));
    else /* the top byte chooses the corner that gives a flat colour */
        put_command(a, 0xBF, 0, below(a->b, 3) << 24 | 10 * corner_bytes(corners));
}

void gen_put_triangles(author *a, const uint32_t corners[6])
{
    if (a->dialect.family == FAST) {
        gen_put_triangle(a, corners);
        gen_put_triangle(a, corners + 3);
        return;
    }
    gen_put_list(a, 0xB1, chance(a->b, 70) ? 0x06 : 0x07, 2 * corner_bytes(corners),
                 2 * corner_bytes(corners + 3));
}

void gen_put_line(author *a, const uint32_t ends[2], uint32_t width)
{
    uint32_t fields = ends[0] << 17 | ends[1] << 9 | width;
    gen_put_list(a, 0xB5, 0x08, second(a) ? fields : 0, second(a) ? 0 : fields);
}

void gen_cull_list(author *a, uint32_t first, uint32_t last)
{
    if (a->dialect.family == FAST)
        put_command(a, 0xBE, 40 * first, 40 * (last + 1));
    else
        gen_put_list(a, 0xBE, 0x03, 2 * first, 2 * last);
}
