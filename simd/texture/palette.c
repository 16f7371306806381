/* The TLUT, one copy of each entry. */
#include "simd/blit/narrower.h"

#if !HAS_NARROWER
void KERNEL(refresh_palette)(const uint16_t *tmem, tlut_cache *palette, uint32_t group)
{
    vec differences = splat(0);
    for (size_t i = 0; i < 16 / LANES; i++) {
        size_t entry = group * 16 + i * LANES;
        vec even[2];
        vec odd[2];
        load_unzipped(tmem + TMEM_HIGH_HALF + entry * 4, &even[0], &odd[0]);
        load_unzipped(tmem + TMEM_HIGH_HALF + (entry + LANES / 2) * 4, &even[1], &odd[1]);
        vec bank[4];
        load_unzipped(even, &bank[0], &bank[2]);
        load_unzipped(odd, &bank[1], &bank[3]);
        store(palette->entries + entry, bank[0]);
        differences |= (bank[0] ^ bank[1]) | (bank[0] ^ bank[2]) | (bank[0] ^ bank[3]);
    }
    palette->banks_differ &= ~(1U << group);
    palette->banks_differ |= (uint32_t)any(~is_zero(differences)) << group;
    palette->fresh |= 1U << group;
}
#endif

const uint16_t *KERNEL(palette_for)(htx_unit *unit, const htx_tile *tile)
{
    tlut_cache *palette = &workspace_of(unit)->palette;
    follow_tmem(unit);
    bool small = tile->size == HTX_4BIT;
    uint32_t groups = small ? 1U << tile->palette : 0xFFFF;
    while (groups & ~palette->fresh)
        NARROWER(refresh_palette)
    (unit->tmem, palette, (uint32_t)__builtin_ctz(groups & ~palette->fresh));
    if (palette->banks_differ & groups)
        return NULL;
    return palette->entries + (small ? tile->palette * 16 : 0);
}
