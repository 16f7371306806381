#include "lib/s2dex/fixed.h"

/* Row i holds the 16 bits after the leading one of 1 / (512 + i). Row 0 would need a 17th. */
#define ROW(i) ((i) == 0 ? 0xFFFF : (((1ULL << 34) / (512 + (i)) + 1) >> 8) & 0xFFFF)
#define ROWS_4(i) ROW(i), ROW((i) + 1), ROW((i) + 2), ROW((i) + 3)
#define ROWS_16(i) ROWS_4(i), ROWS_4((i) + 4), ROWS_4((i) + 8), ROWS_4((i) + 12)
#define ROWS_64(i) ROWS_16(i), ROWS_16((i) + 16), ROWS_16((i) + 32), ROWS_16((i) + 48)
#define ROWS_256(i) ROWS_64(i), ROWS_64((i) + 64), ROWS_64((i) + 128), ROWS_64((i) + 192)

const uint16_t htx_reciprocal_table[512] = {ROWS_256(0), ROWS_256(256)};
