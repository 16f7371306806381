/* The input is the start of RDRAM. If its first byte is TASK_MARK, the second chooses a 3D build,
 * whose list is at 8. If not, an S2DEX list is at 0, and an odd length chooses S2DEX2. */
#include "tests/fuzz/fuzz.h"

enum { TASK_MARK = 0x80, STACK_SIZE = 1024 };

typedef struct lowered {
    htx_status status;
    size_t count;
    uint32_t words[GEN_WORDS_MAX]; /* the first so many */
} lowered;

static void keep_words(void *user, const htx_emitted *emitted)
{
    lowered *kept = user;
    size_t room = GEN_WORDS_MAX - kept->count;
    size_t count = emitted->count < room ? emitted->count : room;
    memcpy(kept->words + kept->count, emitted->words, 4 * count);
    kept->count += count;
}

static void lower(const gen_case *made, htx_backend backend, lowered *kept)
{
    static htx_context *contexts[HTX_BACKEND_COUNT];
    htx_context **context = &contexts[backend];
    htx_desc desc = {.rdram_size = GEN_WINDOW, .backend = backend};
    REQUIRE(*context || htx_create(&desc, context) == HTX_OK);
    gen_stage(made, *context);
    kept->count = 0;
    htx_set_sink(*context, &(htx_sink){.on_words = keep_words, .skip_drawing = true, .user = kept});
    kept->status = gen_draw(made, *context);
    REQUIRE(kept->status == HTX_OK || kept->status == HTX_OTHER_UCODE || *htx_message(*context));
}

static bool describe_list(gen_case *made, const uint8_t *data, size_t size)
{
    if (size < 2 || data[0] != TASK_MARK) {
        made->generation = size % 2 ? HTX_S2DEX2 : HTX_S2DEX1;
        return true;
    }
    const char *build = gen_3d_microcode(data[1]);
    if (build)
        gen_name_microcodes(build, made->microcodes);
    made->task[HTX_TASK_TYPE] = HTX_TASK_GRAPHICS;
    made->task[HTX_TASK_TEXT] = gen_microcode_address(0);
    made->task[HTX_TASK_BOOT] = GEN_BOOT;
    made->task[HTX_TASK_MATRIX_STACK] = GEN_WINDOW - 2 * STACK_SIZE;
    made->task[HTX_TASK_MATRIX_STACK_SIZE] = STACK_SIZE;
    made->task[HTX_TASK_LIST] = 8;
    return build;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static lowered want, got;
    gen_case *made = blank_case();
    if (size > GEN_WINDOW || !describe_list(made, data, size))
        return 0;
    for (size_t at = 0; at < size; at++) {
        uint32_t shift = 24 - at % 4 * 8;
        made->memory[at / 4] = (made->memory[at / 4] & ~(0xFFU << shift)) | (uint32_t)data[at]
                                                                                << shift;
    }
    lower(made, HTX_BACKEND_REF, &want);

    /* Each back end has its own build of the geometry kernels. */
    bool has_geometry = made->microcodes[0] && want.status != HTX_ERR_LIMIT;
    for (htx_backend backend = HTX_BACKEND_REF + 1; backend < HTX_BACKEND_COUNT; backend++) {
        if (!has_geometry || !htx_backend_available(backend))
            continue;
        lower(made, backend, &got);
        REQUIRE(got.status == want.status && got.count == want.count);
        REQUIRE(memcmp(got.words, want.words, 4 * want.count) == 0);
    }

    /* Too much work is drawn from the limited words, and the rest from the list itself. */
    memcpy(made->words, want.words, 4 * want.count);
    made->count = want.count;
    if (limit_work(made) || want.count == GEN_WORDS_MAX || want.status == HTX_ERR_LIMIT) {
        made->generation = HTX_NOT_S2DEX;
        made->microcodes[0] = NULL;
    }
    compare_back_ends(made);
    return 0;
}
