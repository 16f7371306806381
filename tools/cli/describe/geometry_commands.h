/* The 3D microcodes' commands, with the differences between their dialects taken out. */
#ifndef CLI_DESCRIBE_GEOMETRY_COMMANDS_H
#define CLI_DESCRIBE_GEOMETRY_COMMANDS_H

#include <halftexel/task.h>

/* What MoveWord or MoveMem writes to. */
typedef enum move_target {
    MOVE_OTHER,
    MOVE_SEGMENT,
    MOVE_STATUS,
    MOVE_MATRIX_PART,
    MOVE_LIGHT_COUNT,
    MOVE_CLIP_RATIO,
    MOVE_FOG,
    MOVE_LIGHT_COLOR,
    MOVE_VERTEX_PART,
    MOVE_MATRIX_FLAG,
    MOVE_PERSP_NORMALIZE,
    MOVE_VIEWPORT,
    MOVE_LOOK_AT,
    MOVE_LIGHT,
    MOVE_MATRIX
} move_target;

typedef struct list_move {
    move_target target;
    uint32_t offset, size; /* in bytes */
    uint32_t number;       /* of the segment, light (from 1) or axis, or how many lights */
} list_move;

list_move decode_move(const htx_list_entry *entry); /* MOVE_OTHER for any other command */

/* Members that a command does not have are zero. */
typedef struct geometry_command {
    int32_t first, count; /* the vertices that it loads or tests together */
    int32_t vertices[6];  /* those that it names one by one */
    size_t vertex_count;
    bool is_projection, loads, pushes;
    uint32_t pops;
    uint32_t cleared, set; /* of the geometry mode */
} geometry_command;

void decode_geometry(const htx_list_entry *entry, geometry_command *made);

uint32_t geometry_mode_after(const htx_list_entry *entry, uint32_t before);

enum { GEOMETRY_LIGHTING = 0x20000, GEOMETRY_POINT_LIGHTS = 0x400000 };
enum { VERTEX_SIZE = 16, MATRIX_SIZE = 64 };

static inline bool is_3d(const htx_list_entry *entry)
{
    return entry->dialect >= HTX_DIALECT_FAST3D;
}

static inline bool is_second_dialect(const htx_list_entry *entry)
{
    return entry->dialect == HTX_DIALECT_S2DEX2 || entry->dialect == HTX_DIALECT_F3DEX2;
}

/* Whether w1 is the address of something that the microcode fetches. */
bool points_to_memory(const htx_list_entry *entry);

const char *move_name(move_target target);
void describe_move(const htx_list_entry *entry);

/* False, with nothing written, unless the command is one of the 3D microcodes' own. */
bool describe_geometry_operands(const htx_list_entry *entry);

/* The vertices, matrix, light or viewport that the command points to. */
void describe_geometry_data(htx_context *context, const htx_list_entry *entry,
                            uint32_t geometry_mode);

#endif
