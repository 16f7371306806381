/* For telling memory contents apart. It is no defence against an attacker. */
#ifndef HTX_BASE_CHECKSUM_H
#define HTX_BASE_CHECKSUM_H

#include <stdint.h>

/* Takes in the next eight bytes. Start with zero. */
static inline uint64_t htx_checksum(uint64_t checksum, uint64_t word)
{
    checksum = (checksum + word + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return checksum ^ checksum >> 32;
}

#endif
