/* The RSP's state, and what it needs from the program round it. */
#ifndef HTX_RSP_MACHINE_H
#define HTX_RSP_MACHINE_H

#include "lib/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct htx_rsp htx_rsp;

typedef enum htx_rsp_result {
    HTX_RSP_RUNNING, /* never returned */
    HTX_RSP_ENDED,   /* by a BREAK, or by halting itself */
    HTX_RSP_WAITS_FOR_CPU,
    HTX_RSP_NEVER_ENDS,
    HTX_RSP_STOPPED /* by the host */
} htx_rsp_result;

/* Executes until `result` is set. All builds give the same bits. */
typedef void htx_rsp_engine(htx_rsp *rsp);

typedef struct htx_rsp_host {
    const htx_memory *memory; /* of whole doublewords */
    htx_rsp_engine *engine;   /* NULL for the plain one */
    void *user;
    /* The next RDP words: an even number, which may end within a command. False stops the task. */
    bool (*send)(void *user, const uint32_t *words, size_t count);
    /* Called before RDRAM is read or written, by a DMA or for RDP words. The range is within the
     * installed memory and not empty. May be NULL. */
    void (*access)(void *user, uint32_t address, uint32_t size, bool writing);
} htx_rsp_host;

enum {
    RSP_MEMORY_BYTES = 4096, /* each of DMEM and IMEM */
    RSP_INSTRUCTIONS = RSP_MEMORY_BYTES / 4,
    RSP_VECTOR_BYTES = 16,
    RSP_LANES = 8,
    /* Writes to the zero register are sent here. */
    RSP_DISCARD = 32,
    /* Work is counted in plain instructions. A task may do about three seconds' worth of the
     * console's, and an eighth of a second's between two transfers. */
    RSP_WORK_MAX = 3 << 26,
    RSP_STRETCH_MAX = 1 << 23,
    /* Looks at the signals or the semaphore, with no transfer between, that mean waiting. */
    RSP_POLLS_MAX = 1 << 16
};

/* A little-endian host keeps DMEM and each vector back to front. Any run of the console's bytes
 * then reads as a number, or as lanes, with no swapping. */
enum { RSP_REVERSED = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ };

typedef union rsp_vector {
    _Alignas(RSP_VECTOR_BYTES) uint16_t lanes[RSP_LANES];
    uint8_t bytes[RSP_VECTOR_BYTES];
} rsp_vector;

/* An instruction, decoded. decode.h says what the fields hold. */
typedef struct rsp_instruction {
    const void *handler;
    uint16_t d, s, t;
    int16_t constant;
} rsp_instruction;

typedef struct rsp_dma {
    uint32_t local; /* in DMEM, or with bit 12 in IMEM */
    uint32_t rdram;
} rsp_dma;

struct htx_rsp {
    rsp_vector vectors[32];
    rsp_vector low, middle, high; /* the accumulator */
    /* The flags, with all of a lane's bits set or none. */
    rsp_vector carry, not_equal; /* VCO */
    rsp_vector compare, clip;    /* VCC */
    rsp_vector extension;        /* VCE */
    uint32_t scalars[RSP_DISCARD + 1];
    uint32_t pc; /* where it starts, and afterwards where it stopped */
    uint16_t divide_in, divide_out;
    bool divide_in_loaded;

    bool semaphore;
    uint32_t status;
    rsp_dma next_dma, last_dma;
    uint32_t last_length;
    struct {
        uint32_t start, end, current, status;
        bool aimed; /* whether this task has set `current` */
        uint32_t fifo, fifo_end;
    } dp;

    htx_rsp_host host;
    htx_rsp_result result;
    int32_t work_left;       /* until the next transfer */
    int32_t work_in_reserve; /* the rest of the task's */
    uint32_t polls;

    _Alignas(RSP_VECTOR_BYTES) uint8_t dmem[RSP_MEMORY_BYTES];
    uint32_t imem[RSP_INSTRUCTIONS];
    uint16_t inverse_roots[512]; /* each worked out when first needed */
    const void *undecoded;       /* the handler for a word of IMEM that is new */
    rsp_instruction program[RSP_INSTRUCTIONS + 2];
};

/* Where `size` of the console's bytes, from `at` on, begin in an array of `total`. */
static inline size_t rsp_place(size_t at, size_t size, size_t total)
{
    return RSP_REVERSED ? total - size - at : at;
}

/* These three wrap their index. */
static inline uint8_t *rsp_dmem_byte(htx_rsp *rsp, uint32_t address)
{
    return &rsp->dmem[rsp_place(address % RSP_MEMORY_BYTES, 1, RSP_MEMORY_BYTES)];
}

static inline uint8_t *rsp_vector_byte(rsp_vector *vector, uint32_t index)
{
    return &vector->bytes[rsp_place(index % RSP_VECTOR_BYTES, 1, RSP_VECTOR_BYTES)];
}

static inline uint16_t *rsp_lane(rsp_vector *vector, uint32_t index)
{
    return &vector->lanes[rsp_place(index % RSP_LANES, 1, RSP_LANES)];
}

#endif
