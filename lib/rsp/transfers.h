/* The usual loads and stores, each as one move. They return false, having done nothing, for an
 * address that needs the general form. */
#ifndef HTX_RSP_TRANSFERS_H
#define HTX_RSP_TRANSFERS_H

#include "lib/base/bits.h"
#include "lib/base/hints.h"
#include "lib/rsp/decode.h"
#include "simd/isa/octet.h"

INLINE uint8_t *vector_bytes(htx_rsp *rsp, size_t offset)
{
    return (uint8_t *)rsp->vectors + offset;
}

INLINE bool locate(htx_rsp *rsp, const rsp_instruction *op, size_t size, uint8_t **bytes)
{
    size_t address = rsp_address(rsp, op) % RSP_MEMORY_BYTES;
    if (RARELY(size == RSP_VECTOR_BYTES ? address % size : address > RSP_MEMORY_BYTES - size))
        return false;
    *bytes = rsp->dmem + rsp_place(address, size, RSP_MEMORY_BYTES);
    return true;
}

/* Where the low `size` bytes of a number are. */
INLINE void *low_bytes(void *number, size_t number_size, size_t size)
{
    return (uint8_t *)number + rsp_place(number_size - size, size, number_size);
}

INLINE bool load_scalar(htx_rsp *rsp, const rsp_instruction *op, size_t size)
{
    uint8_t *from;
    if (!locate(rsp, op, size, &from))
        return false;
    uint32_t value = 0;
    memcpy(low_bytes(&value, sizeof value, size), from, size);
    rsp->scalars[op->d] = value;
    return true;
}

INLINE bool load_signed(htx_rsp *rsp, const rsp_instruction *op, unsigned size)
{
    uint32_t *scalar = &rsp->scalars[op->d];
    if (!load_scalar(rsp, op, size))
        return false;
    *scalar = (uint32_t)sign_extend(*scalar, 8 * size);
    return true;
}

INLINE bool store_scalar(htx_rsp *rsp, const rsp_instruction *op, size_t size)
{
    uint8_t *to;
    if (!locate(rsp, op, size, &to))
        return false;
    memcpy(to, low_bytes(&rsp->scalars[op->t], sizeof(uint32_t), size), size);
    return true;
}

/* `size` bytes, over and over. */
INLINE octet repeated(const void *from, size_t size)
{
    typedef uint8_t bytes __attribute__((vector_size(16)));
    uint64_t value = 0;
    memcpy(low_bytes(&value, sizeof value, size), from, size);
    return size == 1   ? (octet)((bytes){0} + (uint8_t)value)
           : size == 2 ? (octet){0} + (uint16_t)value
           : size == 4 ? (octet)((octet_words){0} + (uint32_t)value)
                       : (octet)((octet_doublewords){0} + value);
}

/* Writes the whole register, because a processor is slow to load a vector of which it has just
 * stored a part. */
INLINE void blend(uint8_t *vector, size_t place, size_t size, octet value)
{
#define ONES_2 0xFF, 0xFF
    static const uint8_t windows[9][32] = {[1] = {[16] = 0xFF},
                                           [2] = {[16] = ONES_2},
                                           [4] = {[16] = ONES_2, ONES_2},
                                           [8] = {[16] = ONES_2, ONES_2, ONES_2, ONES_2}};
#undef ONES_2
    octet window = octet_load(&windows[size][16 - place]);
    octet_store(vector, octet_pick(window, value, octet_load(vector)));
}

/* `place` is a multiple of `size`. */
INLINE void insert(uint8_t *vector, size_t place, const void *from, size_t size)
{
    blend(vector, place, size, repeated(from, size));
}

INLINE bool load_part(htx_rsp *rsp, const rsp_instruction *op, size_t size)
{
    uint8_t *from;
    if (!locate(rsp, op, size, &from))
        return false;
    if (size == RSP_VECTOR_BYTES || RARELY(op->d % size))
        memcpy(vector_bytes(rsp, op->t) + op->d, from, size);
    else
        insert(vector_bytes(rsp, op->t), op->d, from, size);
    return true;
}

INLINE bool store_part(htx_rsp *rsp, const rsp_instruction *op, size_t size)
{
    uint8_t *to;
    if (!locate(rsp, op, size, &to))
        return false;
    memcpy(to, vector_bytes(rsp, op->t) + op->d, size);
    return true;
}

INLINE bool load_packed(htx_rsp *rsp, const rsp_instruction *op, int shift)
{
    uint8_t *from;
    octet_bytes bytes;
    if (!locate(rsp, op, sizeof bytes, &from))
        return false;
    memcpy(&bytes, from, sizeof bytes);
    octet_store(vector_bytes(rsp, op->t), __builtin_convertvector(bytes, octet) << shift);
    return true;
}

INLINE bool store_packed(htx_rsp *rsp, const rsp_instruction *op, int shift)
{
    uint8_t *to;
    if (!locate(rsp, op, sizeof(octet_bytes), &to))
        return false;
    octet_bytes bytes =
        __builtin_convertvector(octet_load(vector_bytes(rsp, op->t)) >> shift, octet_bytes);
    memcpy(to, &bytes, sizeof bytes);
    return true;
}

#endif
