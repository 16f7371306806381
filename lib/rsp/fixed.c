#include "lib/rsp/fixed.h"

/* Row i holds 2^40 / (512 + i), cut to 17 bits. Row 0 would need an 18th. */
#define ROW(i) (((i) == 0 ? 0x1FFFF : ((1ULL << 34) / (512 + (i)) + 1) >> 8) << 14)
#define ROWS_4(i) ROW(i), ROW((i) + 1), ROW((i) + 2), ROW((i) + 3)
#define ROWS_16(i) ROWS_4(i), ROWS_4((i) + 4), ROWS_4((i) + 8), ROWS_4((i) + 12)
#define ROWS_64(i) ROWS_16(i), ROWS_16((i) + 16), ROWS_16((i) + 32), ROWS_16((i) + 48)
#define ROWS_256(i) ROWS_64(i), ROWS_64((i) + 64), ROWS_64((i) + 128), ROWS_64((i) + 192)

const uint32_t htx_reciprocal_table[512] = {ROWS_256(0), ROWS_256(256)};
