/* A small assembler, and a machine to run its programs on. */
#ifndef TESTS_UNIT_RSP_SUPPORT_H
#define TESTS_UNIT_RSP_SUPPORT_H

#include "lib/rsp/control.h"
#include "lib/rsp/rsp.h"

#include <criterion/criterion.h>

#define FIELDS(opcode, s, t, rest)                                                                 \
    ((uint32_t)(opcode) << 26 | (uint32_t)(s) << 21 | (uint32_t)(t) << 16 |                        \
     ((uint32_t)(rest)&0xFFFF))
#define SPECIAL(function, d, s, t) FIELDS(0, s, t, (d) << 11 | (function))
#define NOP 0U
#define BREAK SPECIAL(0x0D, 0, 0, 0)
#define JR(s) SPECIAL(8, 0, s, 0)
#define JALR(d, s) SPECIAL(9, d, s, 0)
#define J(address) FIELDS(2, 0, 0, (address) / 4)
#define BEQ(s, t, offset) FIELDS(4, s, t, offset)
#define BNE(s, t, offset) FIELDS(5, s, t, offset)
#define ADDI(t, s, value) FIELDS(8, s, t, value)
#define ANDI(t, s, value) FIELDS(0xC, s, t, value)
#define ORI(t, s, value) FIELDS(0xD, s, t, value)
#define LUI(t, value) FIELDS(0xF, 0, t, value)
#define LW(t, offset, s) FIELDS(0x23, s, t, offset)
#define MFC0(t, index) FIELDS(0x10, 0, t, (index) << 11)
#define MTC0(t, index) FIELDS(0x10, 4, t, (index) << 11)
/* These take three instructions and nine, and use scalar 1. */
#define SET(index, value) LUI(1, (uint32_t)(value) >> 16), ORI(1, 1, value), MTC0(1, index)
#define DMA(direction, local, rdram, length)                                                       \
    SET(SP_LOCAL_ADDRESS, local), SET(SP_RDRAM_ADDRESS, rdram), SET(direction, length)

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4

enum { RDRAM_SIZE = 0x8000, BOOT = 0x100, FIFO = 0x4000, FIFO_END = 0x5000, LOG_MAX = 1024 };

typedef struct access_made {
    uint32_t address, size;
    bool writing;
} access_made;

typedef struct rig {
    htx_rsp rsp;
    htx_memory memory;
    htx_rsp_host host;
    uint32_t task[16];
    uint32_t sent[LOG_MAX];
    size_t sent_count, stop_after;
    access_made accesses[LOG_MAX];
    size_t access_count;
    uint8_t rdram[RDRAM_SIZE], hidden[RDRAM_SIZE / 2];
} rig;

/* The one rig, cleared. Variants from 0 to RIG_VARIANTS - 1 differ in engine and memory layout. */
enum { RIG_VARIANTS = 2 };
rig *new_rig(unsigned variant);

void put_words(rig *self, uint32_t address, const uint32_t *words, size_t count);

/* Loads a task with this boot code, and a BREAK after it. */
htx_rsp *load_program(rig *self, const uint32_t *words, size_t count);
/* And runs it to its end. */
htx_rsp *run_program(rig *self, const uint32_t *words, size_t count);

uint32_t dmem_word(htx_rsp *rsp, uint32_t address);

/* The same sequence in every run. */
uint32_t next_random(void);

#endif
