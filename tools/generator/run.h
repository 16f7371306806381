/* One comparison run. */
#ifndef GENERATOR_RUN_H
#define GENERATOR_RUN_H

#include "builder.h"

enum {
    THREAD_COUNTS = 4,
    STATE_SIZE_MAX = 8 << 10,
    PICTURE_SIZE = 4 * HTX_PICTURE_WIDTH * HTX_PICTURE_HEIGHT_MAX,
    LOWERED_WORDS_MAX = 1 << 20
};

/* Where one side of the comparison draws, and what else it gave. */
typedef struct side {
    uint8_t *rdram, *hidden;
    htx_context *context; /* NULL for a peer */
    htx_status status;
    uint64_t pixels;
    uint8_t tmem[HTX_TMEM_SIZE];
    uint8_t state[STATE_SIZE_MAX];
    uint8_t picture[PICTURE_SIZE];
} side;

typedef struct gen_checker {
    gen_options options;
    gen_report *report;
    const gen_case *made;

    /* The contexts under test take turns on one memory, which then stays in the cache. */
    side want, got;
    htx_context *contexts[HTX_BACKEND_COUNT][2][THREAD_COUNTS];
    uint8_t want_in_console_order[GEN_WINDOW];
    bool have_console_order;

    uint32_t lowered[LOWERED_WORDS_MAX]; /* the case as RDP words */
    size_t lowered_count;
    size_t matched; /* how many of them the other side has emitted too */
    bool words_differ;
} run;

/* Both sides draw the first `count` lowered words. Returns what then differs, or NULL. */
const char *gen_compare_prefix(run *r, size_t count);

/* Finds the command at which the sides part, and writes the report's message. */
void gen_explain(run *r, const char *what);

#endif
