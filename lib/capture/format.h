/* What the reader and the writer both know of the format. */
#ifndef HTX_CAPTURE_FORMAT_H
#define HTX_CAPTURE_FORMAT_H

#include "lib/base/names.h"

#include <halftexel/capture.h>
#include <string.h>

#define CAPTURE_MAGIC "RDPDUMP2"

/* A saved state travels as staged hidden bits. No real ones start like it, as they are 0 to 3. */
#define STATE_MAGIC "HTXS"

enum {
    MAGIC_SIZE = 8,
    STATE_MAGIC_SIZE = 4,
    CAPTURE_HIDDEN_SIZE = HTX_RDRAM_MAX / 2,
    PIECE_SIZE = 1 << 16 /* the most bytes in a record as it is read, and so in a state */
};

static inline bool header_is_valid(const htx_capture_header *header)
{
    return (header->rdram_size == HTX_RDRAM_MAX || header->rdram_size == HTX_RDRAM_MAX / 2) &&
           (header->hidden_size == CAPTURE_HIDDEN_SIZE ||
            header->hidden_size == header->rdram_size / 2);
}

/* Between a capture's order and the console's. */
static inline void swap_words(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, from + at, sizeof word);
        word = __builtin_bswap32(word);
        memcpy(to + at, &word, sizeof word);
    }
}

static inline bool fits(uint32_t offset, size_t size, uint32_t limit)
{
    return offset <= limit && size <= limit - offset;
}

#endif
