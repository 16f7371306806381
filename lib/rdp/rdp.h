/* The RDP as the layers above use it: command words go in, and memory changes. */
#ifndef HTX_RDP_RDP_H
#define HTX_RDP_RDP_H

#include "lib/base/archive.h"
#include "lib/base/bits.h"
#include "lib/base/error.h"
#include "lib/base/memory.h"
#include "lib/rdp/footprint.h"
#include "lib/rdp/pages.h"

#include <halftexel/inspect.h>
#include <halftexel/rdp.h>

enum { HTX_LONGEST_COMMAND = 44 };

struct htx_primitive;

/* What the command loop must know of the other threads. The rest is in threads/policy.c. */
typedef struct htx_threads {
    struct htx_policy *policy; /* NULL if there are none */
    bool sharing;            /* some primitives have been left to them, and may not be drawn yet */
    htx_footprint in_flight; /* holds all that those may write */
} htx_threads;

/* Where the chip has drawn. */
typedef struct htx_drawn {
    htx_image image; /* the last, as tall as the tallest scissor used on it */
    htx_pages pages; /* see htx_rdp_note_pages() */
    uint32_t primitives_noted;
} htx_drawn;

/* Those who are told what the chip does. */
typedef struct htx_listeners {
    htx_observer observer; /* only while the unit points to it */
    void (*on_full_sync)(void *user);
    void *user;

    /* The recorder's: called before each command, and with NULL after the last of a call. */
    void (*tap)(void *user, const uint32_t *words);
    void *tap_user;
} htx_listeners;

/* What lib/scale has to know, beside what its back end is given. All zero without it. */
typedef struct htx_shadowing {
    /* On the caller's thread, with the outline of each primitive. It may finish all drawing. */
    void (*prepare)(void *user, const struct htx_primitive *outline);
    /* Drawing is finished, and the host may write to the images. */
    void (*let_go)(void *user);
    void *user;
    uint32_t fine_pixels; /* drawn for each real one */
} htx_shadowing;

/* How far htx_rdp_submit() has got in the host's words. */
typedef struct htx_stream {
    uint64_t words_submitted;
    uint32_t partial[HTX_LONGEST_COMMAND];
    uint32_t partial_count;
} htx_stream;

typedef struct htx_rdp {
    htx_memory memory;
    htx_memory host_image; /* if `rdram` is set, loads read this and not RDRAM */
    const struct htx_backend_ops *backend, *reference;
    struct htx_unit *unit; /* the registers and TMEM, as the calling thread has them */

    /* Roughly the chip's clocks, for the limit on a task. Commands outside one may not count. */
    uint64_t clocks;

    htx_threads threads;
    htx_drawn drawn;
    htx_listeners listeners;
    htx_shadowing shadowing;
    htx_stream stream;

    htx_error *error;
    size_t failed_at; /* the index, in the last call's words, of the first command that failed */
} htx_rdp;

/* To be given to free_aligned(). Without `scratch`, it has its own behind it. */
struct htx_unit *htx_new_unit(const htx_rdp *rdp, void *scratch);

/* `desc` has its defaults filled in. `reference` does what `backend` leaves to it. */
htx_status htx_rdp_init(htx_rdp *rdp, const htx_desc *desc, const struct htx_backend_ops *backend,
                        const struct htx_backend_ops *reference, htx_error *error);
void htx_rdp_free(htx_rdp *rdp);
void htx_rdp_reset(htx_rdp *rdp);

/* Runs whole commands. The error names the command and the cause; the caller adds where it was.
 * After the command that takes `clocks` past `last_clock` it stops, with HTX_ERR_LIMIT. */
htx_status htx_rdp_run(htx_rdp *rdp, const uint32_t *words, size_t count, uint64_t last_clock);

static inline bool is_triangle(uint32_t opcode)
{
    return (opcode & ~7U) == HTX_OP_TRIANGLE;
}

static inline uint32_t triangle_length(uint32_t opcode)
{
    return 8 + (opcode & HTX_TRIANGLE_SHADE ? 16U : 0) + (opcode & HTX_TRIANGLE_TEXTURE ? 16U : 0) +
           (opcode & HTX_TRIANGLE_DEPTH ? 4U : 0);
}

static inline uint32_t command_length(uint32_t first_word)
{
    uint32_t opcode = field(first_word, 24, 6);
    if (is_triangle(opcode))
        return triangle_length(opcode);
    return (opcode & ~1U) == HTX_OP_TEXTURE_RECTANGLE ? 4 : 2;
}

/* The same for a stream in pieces of any size. */
htx_status htx_rdp_submit(htx_rdp *rdp, const uint32_t *words, size_t count);

void htx_rdp_finish(htx_rdp *rdp);

/* Call before returning to the host, which may write to any image that no thread is drawing. */
static inline void htx_rdp_let_go(htx_rdp *rdp)
{
    if (rdp->shadowing.let_go && !rdp->threads.sharing)
        rdp->shadowing.let_go(rdp->shadowing.user);
}

/* Call before reading or writing RDRAM, which other threads may be drawing to. */
static inline void htx_rdp_settle(htx_rdp *rdp, uint32_t address, uint32_t size)
{
    if (footprint_meets(&rdp->threads.in_flight, (htx_range){address, address + size}))
        htx_rdp_finish(rdp);
    else
        htx_rdp_let_go(rdp);
}

/* Until the next call, loads see these console-order bytes at address 0, and zeros after them.
 * NULL returns to RDRAM. The bytes are not read after htx_rdp_run() returns. */
static inline void htx_rdp_load_from(htx_rdp *rdp, const void *bytes, uint32_t size)
{
    rdp->host_image = (htx_memory){.rdram = (uint8_t *)bytes, .size = size};
}

/* Adds the images drawn to since the last call to `drawn.pages`, which its user empties. Called
 * before they change, so that primitives pay nothing for it. */
void htx_rdp_note_pages(htx_rdp *rdp);

/* A load changes nothing unless `commit` is set, so a first pass can check the archive. */
void htx_rdp_archive(htx_rdp *rdp, htx_archive *archive, bool commit);

/* Commands that take a chip at power-on to this one's registers, TMEM aside. Returns their length
 * in words. */
enum { HTX_RESTORE_WORDS = 64 };
size_t htx_rdp_restoring_commands(const htx_rdp *rdp, uint32_t words[HTX_RESTORE_WORDS]);

#endif
