#include "tests/unit/rsp/support.h"

#include "simd/rsp/engines.h"

static bool note_words(void *user, const uint32_t *words, size_t count)
{
    rig *self = user;
    for (size_t i = 0; i < count; i++)
        self->sent[self->sent_count++ % LOG_MAX] = words[i];
    return self->sent_count < self->stop_after;
}

static void note_access(void *user, uint32_t address, uint32_t size, bool writing)
{
    rig *self = user;
    self->accesses[self->access_count++ % LOG_MAX] = (access_made){address, size, writing};
}

rig *new_rig(unsigned variant)
{
    static rig self;
    memset(&self, 0, sizeof self);
    self.memory = (htx_memory){.rdram = self.rdram,
                               .hidden = self.hidden,
                               .size = RDRAM_SIZE,
                               .swizzle = variant && RSP_REVERSED ? 3 : 0};
    self.host = (htx_rsp_host){&self.memory, NULL, &self, note_words, note_access};
    if (variant && htx_backend_available(HTX_BACKEND_AVX2))
        self.host.engine = htx_simd_rsp_engine(HTX_BACKEND_AVX2);
    self.task[2] = BOOT;
    self.task[10] = FIFO;
    self.task[11] = FIFO_END;
    self.stop_after = SIZE_MAX;
    return &self;
}

void put_words(rig *self, uint32_t address, const uint32_t *words, size_t count)
{
    for (uint32_t i = 0; i < 4 * count; i++)
        memory_write8(&self->memory, address + i, words[i / 4] >> (24 - i % 4 * 8));
}

htx_rsp *load_program(rig *self, const uint32_t *words, size_t count)
{
    uint32_t size = 4 * (uint32_t)count;
    put_words(self, BOOT, words, count);
    put_words(self, BOOT + size, WORDS(BREAK));
    self->task[3] = size + 4;
    htx_rsp_load_task(&self->rsp, &self->host, self->task);
    self->sent_count = self->access_count = 0;
    return &self->rsp;
}

htx_rsp *run_program(rig *self, const uint32_t *words, size_t count)
{
    cr_assert_eq(htx_rsp_run(load_program(self, words, count)), HTX_RSP_ENDED);
    return &self->rsp;
}

uint32_t dmem_word(htx_rsp *rsp, uint32_t address)
{
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word = word << 8 | *rsp_dmem_byte(rsp, address + i);
    return word;
}

uint32_t next_random(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}
