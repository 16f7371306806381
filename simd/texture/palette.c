/* The TLUT, one copy of each entry. */
#include "simd/kernels.h"

/* A vector of entries, and at least a group. */
enum {
    GROUPS_AT_ONCE = LANES > 16 ? LANES / 16 : 1,
    VECTORS_AT_ONCE = 16 * GROUPS_AT_ONCE / LANES
};

static void refresh(const uint16_t *tmem, tlut_cache *palette, uint32_t first_group)
{
    vec differences[VECTORS_AT_ONCE];
    for (size_t i = 0; i < VECTORS_AT_ONCE; i++) {
        size_t entry = first_group * 16 + i * LANES;
        vec even[2];
        vec odd[2];
        load_unzipped(tmem + TMEM_HIGH_HALF + entry * 4, &even[0], &odd[0]);
        load_unzipped(tmem + TMEM_HIGH_HALF + (entry + LANES / 2) * 4, &even[1], &odd[1]);
        vec bank[4];
        load_unzipped(even, &bank[0], &bank[2]);
        load_unzipped(odd, &bank[1], &bank[3]);
        store(palette->entries + entry, bank[0]);
        differences[i] = (bank[0] ^ bank[1]) | (bank[0] ^ bank[2]) | (bank[0] ^ bank[3]);
    }
    for (uint32_t i = 0; i < GROUPS_AT_ONCE; i++) {
        uint64_t words[4];
        memcpy(words, lanes_of(differences) + i * 16, sizeof words);
        uint32_t group = 1U << (first_group + i);
        palette->banks_differ &= ~group;
        palette->banks_differ |= words[0] | words[1] | words[2] | words[3] ? group : 0;
        palette->fresh |= group;
    }
}

const uint16_t *KERNEL(palette_for)(htx_unit *unit, const htx_tile *tile)
{
    tlut_cache *palette = &workspace_of(unit)->palette;
    follow_tmem(unit);
    bool small = tile->size == HTX_4BIT;
    uint32_t groups = small ? 1U << tile->palette : 0xFFFF;
    while (groups & ~palette->fresh)
        refresh(unit->tmem, palette, (uint32_t)__builtin_ctz(groups & ~palette->fresh));
    if (palette->banks_differ & groups)
        return NULL;
    return palette->entries + (small ? tile->palette * 16 : 0);
}
