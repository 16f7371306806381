/* A build of microcode: how to know it, and how it walks a list. Each family has a table of them,
 * whose rows start with an htx_build and go on with the family's own fields. */
#ifndef HTX_GBI_BUILD_H
#define HTX_GBI_BUILD_H

#include <halftexel/task.h>

/* The first bytes of a microcode's text or data, and their htx_checksum(). */
typedef struct htx_signature {
    uint32_t size; /* a multiple of 8, up to HTX_SIGNATURE_MAX */
    uint64_t checksum;
} htx_signature;

enum { HTX_SIGNATURE_MAX = 8192 };

static inline bool is_second_generation(htx_dialect dialect)
{
    return dialect == HTX_DIALECT_S2DEX2 || dialect == HTX_DIALECT_F3DEX2;
}

/* How SetOtherMode gives the bits that it replaces. */
typedef enum htx_mode_field {
    MODE_FIELD_FROM_TOP,       /* the distance from the top bit, and the length less one */
    MODE_FIELD_FROM_BOTTOM,    /* the shift and the length */
    MODE_FIELD_FROM_BOTTOM_31, /* likewise, but a length of 32 replaces nothing */
} htx_mode_field;

/* Builds share the code and data that stay in the RSP through G_LOAD_UCODE only within a group. */
typedef enum htx_swap_group {
    SWAP_NEVER,
    SWAP_FIRST_GENERATION, /* keeps the place in the list and nothing else */
    SWAP_FIFO,             /* these two keep calls, segments, modes, scissor and matrices */
    SWAP_XBUS
} htx_swap_group;

/* What differs between builds in the commands that they all have. */
typedef struct htx_list_rules {
    htx_dialect dialect;
    htx_mode_field mode_field;
    uint8_t nesting;          /* how deep calls can go */
    bool skips_deeper_calls;  /* if not, they would overwrite the microcode's data */
    uint8_t branch_flag_bits; /* of DisplayList's second byte */
    uint8_t fetch_commands;   /* if not 0: SetOtherModes that are fetched together merge */
    bool forgets_rdp_modes;   /* the RDP's own SetOtherModes does not change its copy */
    bool repeats_scissor;     /* before each texture rectangle */
    bool syncs_free_tiles;    /* S2DEX: after a sync in the list, a load needs none */
    bool streams_rectangles;  /* their halves are sent as they come, so nothing may part them */
} htx_list_rules;

typedef struct htx_build {
    const char *name;
    const char *banner; /* how the first one in its data starts, after "RSP " */
    htx_signature text, data;
    const uint8_t *ops; /* an htx_list_op for each opcode */
    const htx_list_rules *rules;
    htx_swap_group swap_group;
} htx_build;

struct htx_gbi;

/* S2DEX, or the 3D microcodes. `state` is the family's own. */
typedef struct htx_family {
    const htx_build *(*build)(size_t index); /* NULL after the last */

    /* At the start of every task, whichever family starts it, since some state outlives a swap. */
    void (*begin_task)(void *state);

    /* Starts afresh on gbi->build, keeping what outlives a swap, and calls walk(). */
    void (*run)(void *state);
} htx_family;

#endif
