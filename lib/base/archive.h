/* Saved states: one list of fields serves to measure, save and load. Each field is a little-endian
 * 32-bit word. */
#ifndef HTX_BASE_ARCHIVE_H
#define HTX_BASE_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With neither pointer set, it only measures. */
typedef struct htx_archive {
    const uint8_t *from;
    uint8_t *to;
    size_t at;
    size_t end; /* of a load. Fields from there on are newer than the state, and read as zero */
    bool damaged;
} htx_archive;

/* Returns `value`, or on a load the stored one. A stored value outside low..high marks the archive
 * as damaged and comes back as `low`. */
int64_t htx_archive_word(htx_archive *archive, int64_t value, int64_t low, int64_t high);

/* The range, which may be signed, must fit 32 bits. */
#define ARCHIVE(archive, lvalue, low, high)                                                        \
    ((lvalue) = (__typeof__(lvalue))htx_archive_word(archive, lvalue, low, high))

#endif
