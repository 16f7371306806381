/* A recorder's copy of a player's memory. Hosts change memory without saying so, and direct calls
 * load from memory that is not RDRAM. So the recorder keeps what a player's memory would be, and
 * mends the parts that matter by staging them. */
#ifndef HTX_CAPTURE_MIRROR_H
#define HTX_CAPTURE_MIRROR_H

#include "lib/capture/format.h"
#include "lib/rdp/rdp.h"

enum { GRAIN = 64 /* changes are staged in pieces of this many bytes */ };

/* Where records go. After a failure, nothing more is written. */
typedef struct htx_tape {
    htx_writer writer;
    htx_status status;
} htx_tape;

static inline void emit(htx_tape *tape, htx_record record)
{
    if (tape->status == HTX_OK)
        tape->status = htx_write_record(&tape->writer, &record);
}

static inline void emit_commands(htx_tape *tape, const uint32_t *words, size_t count)
{
    for (size_t at = 0; at < count; at += command_length(words[at]))
        emit(tape, (htx_record){HTX_RECORD_COMMAND, .words = words + at});
}

/* RDRAM or the hidden bits, in the context's layout. */
typedef struct htx_plane {
    const uint8_t *real;
    uint8_t *played, *staged; /* a player's memory, and its staged image */
    unsigned shift;           /* a byte stands for 1 << shift bytes of RDRAM */
    htx_pages unstaged;       /* where those two may differ */
    bool needs_flush;
} htx_plane;

typedef struct htx_mirror {
    htx_tape *tape;
    const htx_memory *memory;
    uint32_t size; /* of the player's RDRAM, which may be more than the context's */
    htx_plane rdram, hidden;
    bool overran; /* a player drew past the context's RDRAM */
    uint8_t buffer[HTX_PAGE_SIZE];
} htx_mirror;

/* `bytes` is three times `size`, and zero. */
void htx_mirror_init(htx_mirror *mirror, htx_tape *tape, const htx_memory *memory, uint32_t size,
                     uint8_t *bytes);

/* The player must have this extent as the context has it, from the next flush on. */
void htx_mirror_mend(htx_mirror *mirror, htx_extent extent, bool hidden_too);

/* The same for a load from the host's memory, which finds those bytes at the same address. */
void htx_mirror_lend(htx_mirror *mirror, const htx_memory *host, htx_extent extent);

/* The player has done to this extent what the context did, so it needs no flush. */
void htx_mirror_follow(htx_mirror *mirror, htx_extent extent);

/* The player will replace this extent before anything reads it, so it need not be staged. */
void htx_mirror_forget(htx_mirror *mirror, htx_extent extent);

/* Stages and flushes what was mended or lent. */
void htx_mirror_flush(htx_mirror *mirror);

/* Stages the first hidden bits again, after a saved state took their place. */
void htx_mirror_restage_hidden(htx_mirror *mirror, size_t size);

#endif
