/* Two renderers that play the same capture. */
#ifndef CLI_COMPARE_RIVALS_H
#define CLI_COMPARE_RIVALS_H

#include "tools/cli/compare/memory.h"

/* The more trusted comes first. */
typedef struct rivals {
    text_list backends, peers; /* as the command line gives them */
    uint32_t threads;
    bool no_hidden;
    uint32_t tolerance; /* if not 0, colour alone counts */

    size_t given; /* how many were named */
    renderer_choice choices[2];
    replayer sides[2];
} rivals;

/* clang-format off */
#define TOLERANCE_OPTION(to) \
    {"tolerance", "N", "allow this many steps in each colour, and compare colour alone", \
     .number = (to), .most = 255}
#define RIVAL_OPTIONS(to) \
    {"backend", "NAME", "a back end to draw with", .list = &(to)->backends}, \
    {"peer", "LIB.so", "an outside renderer to draw with", .list = &(to)->peers}, \
    THREADS_OPTION(&(to)->threads), NO_HIDDEN_OPTION(&(to)->no_hidden), \
    TOLERANCE_OPTION(&(to)->tolerance)
/* clang-format on */

/* Back ends come before peers. If one is named it is the second, against ref; if none, auto is. */
void choose_rivals(rivals *both);
void prepare_rivals(rivals *both, const input *in);
void close_rivals(rivals *both);

typedef struct race_result {
    bool differs;
    uint64_t frame; /* in which it stopped */
    memory_mismatch memory;
    bool holds_microcode; /* so far, for some task */
} race_result;

/* Plays the capture on both at their own pace, and stops before the first flush or end of frame at
 * which they differ. With a `frame` other than ANY that one alone counts, and both start it from
 * the first's memory. Complains and returns false if the capture is bad. */
bool race(rivals *both, const char *path, const input_options *reading, uint32_t frame,
          race_result *result);

#endif
