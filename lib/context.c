/* Making and destroying contexts, and handing them RDP commands. */
#include "lib/context.h"
#include "lib/scale/scale.h"
#include "ref/ref.h"
#include "simd/dispatch.h"

#include <stdlib.h>

const char *htx_version(void)
{
    return HTX_VERSION;
}

const char *htx_status_text(htx_status status)
{
    switch (status) {
    case HTX_OK: return "no error";
    case HTX_ERR_ARGUMENT: return "invalid argument";
    case HTX_ERR_NO_MEMORY: return "out of memory";
    case HTX_ERR_BACKEND: return "the back end does not run here";
    case HTX_ERR_THREAD: return "cannot start a thread";
    case HTX_ERR_LOCKUP: return "the command would lock up the RDP";
    case HTX_ERR_COMMAND: return "bad display-list command";
    case HTX_ERR_ADDRESS: return "address outside RDRAM";
    case HTX_ERR_LIMIT: return "past a limit";
    case HTX_ERR_FORMAT: return "damaged data";
    case HTX_ERR_VERSION: return "data from a later version";
    case HTX_ERR_IO: return "cannot read or write";
    case HTX_OTHER_UCODE: return "the work is for another microcode";
    }
    return "unknown status";
}

const char *htx_backend_name(htx_backend backend)
{
    static const char names[HTX_BACKEND_COUNT][8] = {"auto",   "ref",  "sse2",    "avx2",
                                                     "avx512", "neon", "generic", "wasm"};
    return (unsigned)backend < HTX_BACKEND_COUNT ? names[backend] : NULL;
}

htx_backend htx_backend_named(const char *name)
{
    htx_backend backend = HTX_BACKEND_AUTO;
    while (backend < HTX_BACKEND_COUNT && !(name && strcmp(name, htx_backend_name(backend)) == 0))
        backend++;
    return backend;
}

/* NULL if it does not run here. */
static const htx_backend_ops *ops_of(htx_backend backend)
{
    return backend == HTX_BACKEND_REF ? &htx_ref_backend : htx_simd_backend(backend);
}

bool htx_backend_available(htx_backend backend)
{
    return backend == HTX_BACKEND_AUTO || ops_of(backend);
}

static htx_backend fastest_backend(void)
{
    static const htx_backend fastest_first[] = {
        HTX_BACKEND_AVX512, HTX_BACKEND_AVX2, HTX_BACKEND_SSE2, HTX_BACKEND_NEON, HTX_BACKEND_WASM};
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++) {
        if (htx_backend_available(fastest_first[i]))
            return fastest_first[i];
    }
    return HTX_BACKEND_GENERIC;
}

static htx_status fill_in_defaults(htx_desc *desc)
{
    if (!desc->rdram && !desc->rdram_size)
        desc->rdram_size = HTX_RDRAM_MAX;
    if (!desc->threads)
        desc->threads = 1;
    if (!desc->scale)
        desc->scale = 1;
    if (desc->backend == HTX_BACKEND_AUTO)
        desc->backend = fastest_backend();

    if (!desc->rdram_size || desc->rdram_size > HTX_RDRAM_MAX || desc->rdram_size % 4096 ||
        (unsigned)desc->layout > HTX_LAYOUT_CONSOLE || desc->threads > HTX_THREADS_MAX ||
        desc->scale > HTX_SCALE_MAX || !htx_backend_name(desc->backend))
        return HTX_ERR_ARGUMENT;
    return htx_backend_available(desc->backend) ? HTX_OK : HTX_ERR_BACKEND;
}

/* Zeroed, and on a cache line so that an image that is aligned in RDRAM is aligned for the host. */
static void *allocate_memory(size_t size, void **block)
{
    char *bytes = *block = calloc(1, size + 63);
    return bytes ? bytes + (-(uintptr_t)bytes & 63) : NULL;
}

static htx_status build(htx_context *context)
{
    htx_desc *desc = &context->desc;
    htx_status status = fill_in_defaults(desc);
    if (status != HTX_OK)
        return status;
    if (!desc->rdram)
        desc->rdram = allocate_memory(desc->rdram_size, &context->own_rdram);
    if (!desc->hidden)
        desc->hidden = allocate_memory(desc->rdram_size / 2, &context->own_hidden);
    if (!desc->rdram || !desc->hidden)
        return HTX_ERR_NO_MEMORY;
    const htx_backend_ops *backend = ops_of(desc->backend);
    if (desc->scale > 1) {
        context->scale = htx_scale_create(desc->scale, (uint32_t)desc->rdram_size, backend);
        if (!context->scale)
            return HTX_ERR_NO_MEMORY;
        backend = htx_scale_backend(context->scale);
    }
    status = htx_rdp_init(&context->rdp, desc, backend, &htx_ref_backend, &context->error);
    if (context->scale)
        htx_scale_join(context->scale, &context->rdp);
    return status;
}

htx_status htx_create(const htx_desc *desc, htx_context **context)
{
    if (!context)
        return HTX_ERR_ARGUMENT;
    *context = NULL;
    if (!desc)
        return HTX_ERR_ARGUMENT;
    htx_context *made = calloc(1, sizeof *made);
    if (!made)
        return HTX_ERR_NO_MEMORY;

    made->desc = *desc;
    htx_status status = build(made);
    if (status != HTX_OK) {
        htx_destroy(made);
        return status;
    }
    htx_reset(made);
    *context = made;
    return HTX_OK;
}

void htx_destroy(htx_context *context)
{
    if (!context)
        return;
    NOTIFY(context, on_destroy, context);
    htx_rdp_free(&context->rdp);
    htx_scale_destroy(context->scale);
    free(context->own_rdram);
    free(context->own_hidden);
    free(context);
}

void htx_reset(htx_context *context)
{
    htx_rdp_reset(&context->rdp);
    if (context->scale)
        htx_scale_forget(context->scale);
    htx_reset_microcodes(context);
    context->vi = (htx_vi){0};
    NOTIFY(context, on_state, context);
}

const htx_desc *htx_get_desc(const htx_context *context)
{
    return &context->desc;
}

const char *htx_message(const htx_context *context)
{
    return context->error.text;
}

htx_status htx_submit(htx_context *context, const uint32_t *words, size_t count)
{
    context->s2dex.behind_chip = true;
    htx_status status = htx_rdp_submit(&context->rdp, words, count);
    htx_rdp_let_go(&context->rdp);
    return status;
}

size_t htx_command_length(uint32_t first_word)
{
    return command_length(first_word);
}

void htx_finish(htx_context *context)
{
    htx_rdp_finish(&context->rdp);
}
