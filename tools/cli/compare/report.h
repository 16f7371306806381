/* Telling what a comparison found, as text or JSON. */
#ifndef CLI_COMPARE_REPORT_H
#define CLI_COMPARE_REPORT_H

#include "tools/cli/compare/duel.h"

/* These add groups to an item. */
void put_pictures(const shot sides[2], const shot_difference *found);
void put_first_pixel(const shot sides[2], const shot_difference *found);
void put_memory(memory_mismatch found);
void put_divergence(const divergence *found);

/* An item of its own; as text, one line. */
void report_draw(const divergence *found);

/* Failures, counted by stage and state. It starts as zero. */
typedef struct tally {
    struct tally_row *rows;
    size_t count, capacity;
} tally;

/* `example` is kept from the first of each group. */
void add_to_tally(tally *all, const char *stage, const char *state, const char *known,
                  const char *example);
void report_tally(tally *all); /* an item for each group, with the largest stage first */
void free_tally(tally *all);

#endif
