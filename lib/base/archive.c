#include "lib/base/archive.h"

int64_t htx_archive_word(htx_archive *archive, int64_t value, int64_t low, int64_t high)
{
    size_t at = archive->at;
    archive->at += 4;
    if (archive->to) {
        for (unsigned i = 0; i < 4; i++)
            archive->to[at + i] = (uint8_t)((uint64_t)value >> 8 * i);
    } else if (archive->from) {
        uint32_t word = 0;
        for (unsigned i = 0; i < 4 && at + 4 <= archive->end; i++)
            word |= (uint32_t)archive->from[at + i] << 8 * i;
        value = low < 0 ? (int64_t)(int32_t)word : (int64_t)word;
        if (value < low || value > high) {
            archive->damaged = true;
            return low;
        }
    }
    return value;
}
