/* RDRAM as the chip sees it: addresses wrap at 16 MiB, and past the installed size reads give zero
 * and writes are lost. Each halfword has two hidden bits, the ninth bits of its bytes. */
#ifndef HTX_BASE_MEMORY_H
#define HTX_BASE_MEMORY_H

#include <stdint.h>
#include <string.h>

enum { HTX_ADDRESS_MASK = 0xFFFFFF };

typedef struct htx_memory {
    uint8_t *rdram;
    uint8_t *hidden;
    uint32_t size;
    uint32_t swizzle; /* console byte a is rdram[a ^ swizzle]: 3 for little-endian words, else 0 */
    uint32_t high_bits; /* address bits that it has beyond the chip's: 0 but for lib/scale */
} htx_memory;

static inline uint32_t memory_wrap(const htx_memory *memory, uint32_t address)
{
    return address & (HTX_ADDRESS_MASK | memory->high_bits);
}

static inline uint32_t memory_read8(const htx_memory *memory, uint32_t address)
{
    address = memory_wrap(memory, address);
    return address < memory->size ? memory->rdram[address ^ memory->swizzle] : 0;
}

/* Wider accesses round the address down to their size. */
static inline uint32_t memory_read16(const htx_memory *memory, uint32_t address)
{
    return memory_read8(memory, address & ~1U) << 8 | memory_read8(memory, address | 1);
}

/* The word at `bytes`, which is a multiple of four bytes into RDRAM. */
static inline uint32_t memory_word_at(const htx_memory *memory, const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !memory->swizzle)
        return __builtin_bswap32(word);
    return word;
}

static inline uint32_t memory_read32(const htx_memory *memory, uint32_t address)
{
    address = memory_wrap(memory, address) & ~3U;
    if (address + 4 <= memory->size)
        return memory_word_at(memory, memory->rdram + address);
    /* An image in the host's memory can end within a word. */
    return memory_read16(memory, address) << 16 | memory_read16(memory, address + 2);
}

static inline uint32_t memory_read_hidden(const htx_memory *memory, uint32_t address)
{
    address = memory_wrap(memory, address);
    return address < memory->size ? memory->hidden[address >> 1] & 3U : 0;
}

static inline void memory_write8(const htx_memory *memory, uint32_t address, uint32_t value)
{
    address = memory_wrap(memory, address);
    if (address < memory->size)
        memory->rdram[address ^ memory->swizzle] = (uint8_t)value;
}

static inline void memory_write_hidden(const htx_memory *memory, uint32_t address, uint32_t bits)
{
    address = memory_wrap(memory, address);
    if (address < memory->size)
        memory->hidden[address >> 1] = (uint8_t)bits;
}

static inline void memory_write16(const htx_memory *memory, uint32_t address, uint32_t value,
                                  uint32_t hidden)
{
    address = memory_wrap(memory, address) & ~1U;
    if (address >= memory->size)
        return;
    uint8_t *rdram = memory->rdram;
    uint32_t high = address ^ memory->swizzle;
    memory->hidden[address >> 1] = (uint8_t)hidden;
    rdram[high] = (uint8_t)(value >> 8);
    rdram[high ^ 1] = (uint8_t)value;
}

/* A write with nothing to say about the hidden bits: both follow the halfword's lowest bit. */
static inline void memory_write_plain8(const htx_memory *memory, uint32_t address, uint32_t value)
{
    memory_write8(memory, address, value);
    if (address & 1)
        memory_write_hidden(memory, address, (value & 1) * 3);
}

#endif
