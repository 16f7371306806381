/* Commands and structures as fields, in the manuals' names and units. */
#ifndef CLI_DESCRIBE_DESCRIBE_H
#define CLI_DESCRIBE_DESCRIBE_H

#include "tools/cli/describe/fields.h"
#include "tools/cli/describe/geometry_commands.h"
#include "tools/cli/walk.h"

#include <halftexel/rdp.h>

static inline uint32_t bits_of(uint32_t word, unsigned lowest, unsigned width)
{
    return (uint32_t)(word >> lowest & ((UINT64_C(1) << width) - 1));
}

static inline uint32_t opcode_in(const uint32_t *words)
{
    return bits_of(words[0], 24, 6);
}

static inline bool is_triangle(const uint32_t *words)
{
    return (opcode_in(words) & ~7U) == HTX_OP_TRIANGLE;
}

static inline bool is_texture_rectangle(const uint32_t *words)
{
    return (opcode_in(words) & ~1U) == HTX_OP_TEXTURE_RECTANGLE;
}

static inline bool is_load(const uint32_t *words)
{
    uint32_t opcode = opcode_in(words);
    return opcode == HTX_OP_LOAD_TLUT || opcode == HTX_OP_LOAD_BLOCK || opcode == HTX_OP_LOAD_TILE;
}

static inline htx_color color_in(uint32_t word)
{
    return (htx_color){(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8),
                       (uint8_t)word};
}

static inline htx_cycle cycle_in(const htx_registers *registers)
{
    return (htx_cycle)bits_of(registers->other_modes[0], 20, 2);
}

/* rdp_commands.c */

const char *format_name(unsigned format, unsigned size); /* "RGBA16" */
const char *command_name(const uint32_t *words);         /* NULL if the opcode is undefined */
void describe_command(const uint32_t *words);
void describe_words(const uint32_t *words);

/* The selectors of (a - b) * c + d for colour, and then for alpha. */
typedef struct combine_cycle {
    uint8_t selector[8];
} combine_cycle;

combine_cycle decode_combine(const uint32_t words[2], unsigned cycle);
void encode_combine(uint32_t words[2], combine_cycle first, combine_cycle second);

/* list_commands.c */

/* A display-list command with the structures that it points to. */
typedef struct list_command {
    htx_list_entry entry;
    bool has_bg, has_texture, has_sprite, has_matrix, has_sub_matrix;
    htx_bg bg;
    htx_texture texture;
    htx_sprite sprite;
    htx_matrix matrix;
} list_command;

/* A structure that the command does not have is left as it was. */
void read_list_command(htx_context *context, const htx_list_entry *entry, list_command *read);
const char *entry_name(const htx_list_entry *entry);
void describe_list_command(const list_command *command); /* and its S2DEX structures */

/* Two groups: the RDP command, and the display-list command that emitted it, if any. */
void describe_place(const place *where, const char *command_group, const char *entry_group);

/* tile_picture.c: a tile's texels as the chip would fetch them now. */
picture tile_picture(const htx_context *context, unsigned number);

#endif
