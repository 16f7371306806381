/* Finding where two renderers part. */
#ifndef CLI_COMPARE_LOCATE_H
#define CLI_COMPARE_LOCATE_H

#include "tools/cli/compare/difference.h"
#include "tools/cli/walk.h"

/* Two renderers, the more trusted first, as the command line chooses them. */
typedef struct rivals {
    text_list backends, peers;
    uint32_t threads;
    bool no_hidden;
    size_t given; /* how many were named */
    renderer_choice choices[2];
    renderer sides[2];
} rivals;

/* clang-format off */
#define RIVAL_OPTIONS(to) \
    {"backend", "NAME", "a back end to draw with", .list = &(to)->backends}, \
    {"peer", "LIB.so", "an outside renderer to draw with", .list = &(to)->peers}, \
    THREADS_OPTION(&(to)->threads), NO_HIDDEN_OPTION(&(to)->no_hidden)
/* clang-format on */

/* Back ends come before peers. If one is named it is the second, against ref; if none, auto is. */
void choose_rivals(rivals *both);
void close_rivals(rivals *both);

/* Plays the capture on both at their own pace, and stops at the first flush or end of frame at
 * which their memories differ. With a `frame` other than ANY it stops at the end of that one alone.
 */
bool race(rivals *both, const char *path, const input_options *reading, uint32_t frame,
          uint64_t *reached, memory_difference *found);

/* Set the first group, and leave the rest zero. Close base.guide afterwards. */
typedef struct search {
    walker base;

    rivals *both;
    uint64_t frame;                        /* at which the race ended, */
    uint32_t suspect;                      /* and the first address that differed then */
    void (*on_start)(struct search *self); /* of each pass */
    void (*on_record)(struct search *self, const htx_record *record); /* commands too */
    void (*on_found)(struct search *self); /* while the guide is just before the culprit */

    bool begun, thorough;
    bool found;
    place culprit;            /* the first command after which memory differs */
    htx_registers registers;  /* as it found them */
    uint32_t address;         /* the first that then differs */
    bool has_pixel, in_depth; /* whether that is in an image, and in which */
    uint32_t x, y;
    bool tmem_known, tmem_differs;
    place load; /* the last that left new differences in TMEM */
    uint8_t tmem[2][HTX_TMEM_SIZE];
} search;

/* Plays it on both one command at a time. Complains and returns false if the capture is bad. */
bool locate(search *self, const char *path, const input_options *reading);

/* stage.c: draws the culprit again in simpler ways, to name the stage at which they first differ.
 */
const char *find_stage(search *done);

#endif
