/* Saved states: little-endian 32-bit words. First come a magic number and the version, then each
 * layer's fields, and last an FNV-1a hash of all the bytes before it. */
#include "lib/context.h"

enum { MAGIC = 0x53585448 /* "HTXS" */, STATE_VERSION = 1, HEADER_SIZE = 8, HASH_SIZE = 4 };

/* Changes the context only on a load, and only if `commit` is set. */
static void archive_layers(htx_context *context, htx_archive *archive, bool commit)
{
    htx_rdp_archive(&context->rdp, archive, commit);
    htx_s2dex_archive(&context->s2dex, archive, commit);
    htx_video_archive(context, archive, commit);
}

static uint32_t hash(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0x811C9DC5;
    for (size_t i = 0; i < size; i++)
        value = (value ^ bytes[i]) * 0x01000193;
    return value;
}

static uint32_t word_at(const void *buffer, size_t at)
{
    htx_archive archive = {.from = buffer, .at = at};
    return (uint32_t)htx_archive_word(&archive, 0, 0, UINT32_MAX);
}

size_t htx_state_size(const htx_context *context)
{
    htx_archive archive = {.at = HEADER_SIZE};
    archive_layers((htx_context *)context, &archive, false);
    return archive.at + HASH_SIZE;
}

htx_status htx_save_state(htx_context *context, void *buffer, size_t size)
{
    size_t needed = htx_state_size(context);
    if (size < needed)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "a saved state takes %zu bytes, and the buffer has %zu", needed, size);
    htx_rdp_finish(&context->rdp);

    htx_archive archive = {.to = buffer};
    htx_archive_word(&archive, MAGIC, 0, UINT32_MAX);
    htx_archive_word(&archive, STATE_VERSION, 0, UINT32_MAX);
    archive_layers(context, &archive, false);
    htx_archive_word(&archive, hash(buffer, archive.at), 0, UINT32_MAX);
    return HTX_OK;
}

htx_status htx_load_state(htx_context *context, const void *buffer, size_t size)
{
    htx_error *error = &context->error;
    if (size < HEADER_SIZE || word_at(buffer, 0) != MAGIC || word_at(buffer, 4) == 0)
        return htx_fail(error, HTX_ERR_FORMAT, "this is not a saved state");
    if (word_at(buffer, 4) > STATE_VERSION)
        return htx_fail(error, HTX_ERR_VERSION,
                        "the saved state has version %u, and this library reads up to %d",
                        word_at(buffer, 4), STATE_VERSION);
    size_t needed = htx_state_size(context);
    if (size < needed)
        return htx_fail(error, HTX_ERR_FORMAT, "the saved state is cut off at %zu of %zu bytes",
                        size, needed);

    htx_archive trial = {.from = buffer, .at = HEADER_SIZE};
    archive_layers(context, &trial, false);
    if (trial.damaged || word_at(buffer, trial.at) != hash(buffer, trial.at))
        return htx_fail(error, HTX_ERR_FORMAT, "the saved state is damaged");

    htx_rdp_finish(&context->rdp);
    htx_archive archive = {.from = buffer, .at = HEADER_SIZE};
    archive_layers(context, &archive, true);
    if (context->recorder)
        htx_record_state(context);
    return HTX_OK;
}
