/* For sets with no masked store. See vector.h. */
#ifndef HTX_SIMD_ISA_REWRITING_STORES_H
#define HTX_SIMD_ISA_REWRITING_STORES_H

INLINE void store_where(void *to, mask where, vec value)
{
    store(to, pick(where, value, load(to)));
}

INLINE void store_bytes_where(uint8_t *to, mask where, vec value)
{
    store_bytes(to, pick(where, value, load_bytes(to)));
}

#endif
