/* The TLUT, one copy of each entry. */
#include "simd/kernels.h"

static void refresh(const uint16_t *tmem, tlut_cache *palette, uint32_t group)
{
    uint64_t differences = 0;
    for (uint32_t entry = group * 16; entry < group * 16 + 16; entry++) {
        uint64_t banks;
        memcpy(&banks, tmem + TMEM_HIGH_HALF + entry * 4, sizeof banks);
        palette->entries[entry] = (uint16_t)banks;
        differences |= banks ^ (banks << 16 | banks >> 48);
    }
    palette->banks_differ = (palette->banks_differ & ~(1U << group)) | (uint32_t)(differences != 0)
                                                                           << group;
}

const uint16_t *KERNEL(palette_for)(htx_unit *unit, const htx_tile *tile)
{
    tlut_cache *palette = &workspace_of(unit)->palette;
    if (unit->changed & CHANGED_TMEM) {
        unit->changed &= ~(uint32_t)CHANGED_TMEM;
        palette->fresh = 0;
    }
    bool small = tile->size == HTX_4BIT;
    uint32_t groups = small ? 1U << tile->palette : 0xFFFF;
    for (uint32_t stale = groups & ~palette->fresh; stale; stale &= stale - 1)
        refresh(unit->tmem, palette, (uint32_t)__builtin_ctz(stale));
    palette->fresh |= groups;
    if (palette->banks_differ & groups)
        return NULL;
    return palette->entries + (small ? tile->palette * 16 : 0);
}
