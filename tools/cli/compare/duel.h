/* Two rivals, one RDP command at a time: whether a primitive differs, and at which stage. */
#ifndef CLI_COMPARE_DUEL_H
#define CLI_COMPARE_DUEL_H

#include "tools/cli/compare/rivals.h"
#include "tools/cli/compare/shot.h"
#include "tools/cli/setters.h"

/* The steps of the RDP's work, in order. halftexel(1) says what each means. */
typedef enum chip_stage {
    STAGE_ADDRESS,
    STAGE_LOAD,
    STAGE_FILL,
    STAGE_COPY,
    STAGE_LOAD_OR_COPY,
    STAGE_COVERAGE,
    STAGE_FETCH,
    STAGE_LOAD_OR_FETCH,
    STAGE_FILTER,
    STAGE_LOD,
    STAGE_SHADE,
    STAGE_COMBINER,
    STAGE_DEPTH,
    STAGE_BLENDER
} chip_stage;

const char *stage_name(chip_stage stage);

/* As it is in memory. With no pixel, `color` is the halfword at the address. */
typedef struct pixel_value {
    uint32_t color, hidden, depth, depth_hidden;
} pixel_value;

/* A difference that docs/accuracy.md knows. */
typedef struct known_difference {
    const char *name, *text;
} known_difference;

enum { STATE_TEXT_SIZE = 96 };

/* A primitive after which the rivals differ. */
typedef struct divergence {
    place draw;
    htx_registers chip;        /* as it found them */
    channel_difference pixels; /* all that differ */

    /* The first that does. */
    uint32_t address;
    bool has_pixel, has_depth, has_hidden;
    uint32_t x, y;
    pixel_value values[2];

    /* From blame(). */
    chip_stage stage;
    const known_difference *known; /* or NULL */
    char state[STATE_TEXT_SIZE];   /* the part that matters to that stage */
    pixel_value before;
    bool traced;
    htx_pixel trace; /* the reference's, if it reaches the pixel */
    place load;      /* for STAGE_LOAD: the last that left new differences in TMEM */
} divergence;

/* Set `both`, which are at power-on, and leave the rest zero. */
typedef struct duel {
    rivals *both;
    bool watching; /* this address, in place of what each primitive can reach */
    uint32_t watched;

    setters state;
    bool tmem_known, tmem_differs;
    place load;
    uint8_t tmem[2][HTX_TMEM_SIZE];
    saved_memory before, after[2], scratch;
} duel;

void restart_duel(duel *self); /* when the rivals have been restarted */
void close_duel(duel *self);

/* Plays any command on both, without judging it. */
void play_both(duel *self, const place *command);

/* Plays a primitive on both, and returns whether they then differ. */
bool judge_draw(duel *self, const place *draw, divergence *found);

/* Gives the second rival what the first drew for that primitive. */
void level_rivals(duel *self);

pixel_value read_pixel(replayer *side, const divergence *found);
htx_color channels_of(const htx_image *image, uint32_t color); /* in the image's own steps */
bool values_differ(const duel *self, const divergence *found, const pixel_value values[2]);

/* blame.c: names the stage of what judge_draw() has just found. Both rivals' memory and registers
 * are put back afterwards. */
void blame(duel *self, divergence *found);

/* A combiner that gives, as a constant, what the reference's gave for a traced pixel. */
typedef struct constant_combiner {
    uint32_t color[2]; /* the command that sets it */
    combine_cycle cycle;
} constant_combiner;

constant_combiner constant_for(const divergence *found);

#endif
