/* The RDP words that a microcode emits, on their way to the sink and the RDP. They go in batches,
 * and where a batch ends never changes the result. */
#ifndef HTX_GBI_OUTPUT_H
#define HTX_GBI_OUTPUT_H

#include "lib/base/hints.h"
#include "lib/rdp/rdp.h"
#include "lib/rdp/words.h"

#include <halftexel/task.h>

enum {
    HTX_BATCH_WORDS = 2048,
    HTX_STEP_WORDS = 256 /* the most that may be written between output_begin() and output_end() */
};

/* The display-list command that emitted a batch's words from `first_word` on. */
typedef struct htx_origin {
    uint32_t address;
    uint16_t first_word;
    uint16_t op;
} htx_origin;

/* Where the chip draws, followed through the commands as they are emitted. */
typedef struct htx_targets {
    htx_image color;
    uint32_t depth, right_10_2;
    htx_rows rows;
    bool depth_written;
} htx_targets;

/* The RSP's DMA has 24 address bits, and drops the lowest three. */
static inline uint32_t dma_address(uint32_t address)
{
    return address & HTX_ADDRESS_MASK & ~7U;
}

typedef struct htx_output {
    htx_rdp *rdp;
    htx_sink sink;

    /* A family that makes its words late sets this. It is called before any are delivered, and may
     * fill in or add words with output_begin() and output_commit(). */
    void (*complete)(void *family);
    void *family;

    /* The recorder's: called before the microcode reads or writes RDRAM. */
    void (*tap)(void *user, uint32_t address, uint32_t size, bool writes);
    void *tap_user;

    /* For the current call. */
    size_t words_left;
    uint64_t last_clock;
    bool stopped;   /* by `status` and `failure` */
    bool locked_up; /* a command was skipped, as `lock_up` says, and the work went on */
    bool ran_away;  /* past a limit that the real microcode would pass too */
    htx_status status;
    htx_error failure, lock_up;

    htx_targets targets;
    /* Holds all that the waiting words, or other threads, may yet draw to; with a tap, everything.
     */
    htx_footprint reach;

    /* A flush keeps back the `withheld` words before `withheld_end`, so long as none follow them.
     * The family that sets these must clear `withheld` before it returns. */
    size_t withheld, withheld_end;

    size_t count, last_origin;
    uint32_t words[HTX_BATCH_WORDS + HTX_STEP_WORDS];
    htx_origin origins[(HTX_BATCH_WORDS + HTX_STEP_WORDS) / 2 + 1];
} htx_output;

void htx_output_flush(htx_output *output);

static inline size_t withheld_words(const htx_output *output)
{
    return output->count == output->withheld_end ? output->withheld : 0;
}

/* Stops the work, with a message that begins with the current command and its address. */
__attribute__((cold, format(printf, 3, 4))) void
htx_output_fail(htx_output *output, htx_status status, const char *format, ...);

/* Hands all words over, and then gives the sink an entry. */
void htx_output_announce(htx_output *output, const htx_list_entry *entry);

/* Each call of the API is one open and one close, which gives the call's result. */
static inline void output_open(htx_output *output)
{
    output->words_left = HTX_TASK_RDP_WORDS_MAX;
    output->last_clock = output->rdp->clocks + HTX_TASK_CLOCKS_MAX;
    output->stopped = output->locked_up = output->ran_away = false;
}

static inline htx_status output_close(htx_output *output)
{
    htx_output_flush(output);
    htx_rdp_let_go(output->rdp);
    if (USUALLY(!(output->stopped | output->locked_up)))
        return HTX_OK;
    *output->rdp->error = output->stopped ? output->failure : output->lock_up;
    return output->stopped ? output->status : HTX_ERR_LOCKUP;
}

/* Says which command the next words come from. */
static inline void output_mark(htx_output *output, htx_list_op op, uint32_t address)
{
    output->last_origin += output->origins[output->last_origin].first_word != output->count;
    output->origins[output->last_origin] =
        (htx_origin){address, (uint16_t)output->count, (uint16_t)op};
}

/* The same, straight after output_open(). */
static inline void output_mark_first(htx_output *output, htx_list_op op, uint32_t address)
{
    output->origins[0] = (htx_origin){address, 0, (uint16_t)op};
}

static inline uint32_t *output_begin(htx_output *output)
{
    return output->words + output->count;
}

/* Takes the words up to `end`, and leaves the flush to a later output_end(). */
static inline void output_commit(htx_output *output, const uint32_t *end)
{
    output->count = (size_t)(end - output->words);
}

static inline void output_end(htx_output *output, const uint32_t *end)
{
    output_commit(output, end);
    if (RARELY(output->count > HTX_BATCH_WORDS))
        htx_output_flush(output);
}

/* Starts `reach` from the chip's own registers. */
void htx_output_aim(htx_output *output, const htx_registers *chip);

/* The same for a call that will read RDRAM once at most, and so need not know. */
static inline void output_aim_anywhere(htx_output *output)
{
    output->reach.color = (htx_range){0, UINT32_MAX};
}

/* Emits a command that came from the list as it is. */
void htx_output_pass(htx_output *output, uint32_t w0, uint32_t w1);

void htx_output_settle(htx_output *output, uint32_t address, uint32_t size, bool writes);

/* Call before reading RDRAM: a list sees all that its earlier commands drew. */
static inline void output_settle(htx_output *output, uint32_t address, uint32_t size)
{
    if (RARELY(footprint_meets(&output->reach, (htx_range){address, address + size})))
        htx_output_settle(output, address, size, false);
}

/* Call before writing RDRAM. */
static inline void output_settle_write(htx_output *output, uint32_t address, uint32_t size)
{
    htx_add_pages(&output->rdp->drawn.pages, address, size);
    if (RARELY(footprint_meets(&output->reach, (htx_range){address, address + size})))
        htx_output_settle(output, address, size, true);
}

#endif
