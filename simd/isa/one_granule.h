/* For sets whose vector is one granule. See vector.h. */
#ifndef HTX_SIMD_ISA_ONE_GRANULE_H
#define HTX_SIMD_ISA_ONE_GRANULE_H

INLINE vec deal(vec value)
{
    return value;
}

INLINE vec deal_words(vec value)
{
    return value;
}

INLINE vec per_granule(const int16_t *values)
{
    return splat(*values);
}

INLINE vec gather(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return load(base + *at * scale);
}

INLINE void scatter(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    store(base + *at * scale, value);
}

INLINE vec gather_bytes(const uint8_t *base, const uint32_t *at, size_t scale)
{
    return load_bytes(base + *at * scale);
}

INLINE void scatter_bytes(uint8_t *base, const uint32_t *at, size_t scale, vec value)
{
    lane_bytes bytes = narrow(value);
    memcpy(base + *at * scale, &bytes, sizeof bytes);
}

#endif
