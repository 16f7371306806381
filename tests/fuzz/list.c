/* The input is the start of RDRAM, with a display list at 0. An odd length chooses S2DEX2. */
#include "tests/fuzz/fuzz.h"

static void keep_words(void *user, const htx_emitted *emitted)
{
    gen_case *made = user;
    size_t room = GEN_WORDS_MAX - made->count;
    size_t count = emitted->count < room ? emitted->count : room;
    memcpy(made->words + made->count, emitted->words, 4 * count);
    made->count += count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static htx_context *lowering;
    gen_case *made = blank_case();
    htx_desc desc = {.rdram = made->memory, .rdram_size = GEN_WINDOW, .hidden = made->hidden};
    REQUIRE(lowering || htx_create(&desc, &lowering) == HTX_OK);
    htx_reset(lowering);
    if (htx_write_rdram(lowering, 0, data, size) != HTX_OK)
        return 0;

    htx_generation generation = size % 2 ? HTX_S2DEX2 : HTX_S2DEX1;
    htx_set_sink(lowering, &(htx_sink){.on_words = keep_words, .skip_drawing = true, .user = made});
    htx_status status = htx_run_display_list(lowering, generation, 0);
    REQUIRE(status == HTX_OK || status == HTX_OTHER_UCODE || *htx_message(lowering));

    /* Too much work is drawn from the limited words, and the rest from the list itself. */
    bool all_kept = made->count < GEN_WORDS_MAX;
    if (!limit_work(made) && all_kept && status != HTX_ERR_LIMIT)
        made->generation = generation;
    compare_back_ends(made);
    return 0;
}
