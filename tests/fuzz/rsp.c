/* The input is the start of RDRAM, in the console's byte order: boot code for the RSP, which also
 * fills its DMEM and registers. Both engines must end alike, and tell the host only of real memory.
 */
#include "simd/rsp/engines.h"
#include "tests/fuzz/fuzz.h"

enum { RDRAM_SIZE = 0x2000, WORK = 100000 };

typedef struct machine {
    htx_rsp rsp;
    uint32_t digest; /* of all that the host was told */
    uint8_t rdram[RDRAM_SIZE], hidden[RDRAM_SIZE / 2];
} machine;

static bool take_words(void *user, const uint32_t *words, size_t count)
{
    machine *self = user;
    REQUIRE(count && count % 2 == 0);
    for (size_t i = 0; i < count; i++)
        self->digest = self->digest * 31 + words[i];
    return self->digest % 8 != 0;
}

static void take_access(void *user, uint32_t address, uint32_t size, bool writing)
{
    machine *self = user;
    REQUIRE(size && address < RDRAM_SIZE && size <= RDRAM_SIZE - address);
    self->digest = self->digest * 31 + address + size + writing;
}

static void run(machine *self, htx_rsp_engine *engine, const uint8_t *data, size_t size)
{
    htx_rsp *rsp = &self->rsp;
    memset(self, 0, sizeof *self);
    memcpy(self->rdram, data, size < RDRAM_SIZE ? size : RDRAM_SIZE);
    htx_memory memory = {.rdram = self->rdram, .hidden = self->hidden, .size = RDRAM_SIZE};
    htx_rsp_host host = {&memory, engine, self, take_words, take_access};
    htx_rsp_load_task(rsp, &host, (const uint32_t[16]){[3] = RSP_MEMORY_BYTES});
    for (size_t i = 0; i < sizeof rsp->dmem; i++)
        rsp->dmem[i] = data[i % size];
    memcpy(rsp->vectors, rsp->dmem, sizeof rsp->vectors);
    memcpy(rsp->scalars + 1, rsp->dmem, 31 * sizeof *rsp->scalars);
    rsp->work_left = WORK;
    rsp->work_in_reserve = 0;
    REQUIRE(htx_rsp_run(rsp) != HTX_RSP_RUNNING);
    REQUIRE(rsp->scalars[0] == 0);
}

#define SAME(member) (memcmp(&plain.member, &fast.member, sizeof plain.member) == 0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static machine plain;
    static machine fast;
    if (!size)
        return 0;
    run(&plain, NULL, data, size);
    run(&fast,
        htx_backend_available(HTX_BACKEND_AVX2) ? htx_simd_rsp_engine(HTX_BACKEND_AVX2) : NULL,
        data, size);
    REQUIRE(plain.rsp.result == fast.rsp.result && plain.digest == fast.digest);
    REQUIRE(memcmp(plain.rsp.vectors, fast.rsp.vectors, offsetof(htx_rsp, divide_in_loaded)) == 0);
    REQUIRE(SAME(rsp.dmem) && SAME(rsp.imem) && SAME(rdram) && SAME(hidden));
    return 0;
}
