/* Saved states, in little-endian 32-bit words: a magic number, the version and the whole size; the
 * sections; and last an FNV-1a hash of all the bytes before it.
 *
 * A section is a tag, the size of its fields, and the fields. A later version may add sections, and
 * fields at the end of one, without a new number: those that a state lacks load as zeros. Version 1
 * has no sizes or tags, only the fields of the first three sections. */
#include "lib/context.h"
#include "lib/scale/scale.h"

#define TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)

enum {
    MAGIC = TAG('H', 'T', 'X', 'S'),
    STATE_VERSION = 2,
    HEADER_SIZE = 12,
    VERSION_1_HEADER_SIZE = 8,
    SECTION_HEADER_SIZE = 8,
    HASH_SIZE = 4
};

/* These change the context only on a load, and only if `commit` is set. */
static void archive_rdp(htx_context *context, htx_archive *archive, bool commit)
{
    htx_rdp_archive(&context->rdp, archive, commit);
}

static void archive_s2dex(htx_context *context, htx_archive *archive, bool commit)
{
    htx_s2dex_archive(&context->s2dex, archive, commit);
}

static void archive_names(htx_context *context, htx_archive *archive, bool commit)
{
    htx_names_archive(&context->gbi.catalog, archive, commit);
}

static const struct section {
    uint32_t tag;
    uint32_t size_in_version_1;
    void (*archive)(htx_context *context, htx_archive *archive, bool commit);
} sections[] = {
    {TAG('R', 'D', 'P', ' '), 4588, archive_rdp},
    {TAG('S', '2', 'D', 'X'), 316, archive_s2dex},
    {TAG('V', 'I', ' ', ' '), 72, htx_video_archive},
    {TAG('N', 'A', 'M', 'E'), 0, archive_names},
};

enum { SECTION_COUNT = sizeof sections / sizeof *sections };

static uint32_t hash(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0x811C9DC5;
    for (size_t i = 0; i < size; i++)
        value = (value ^ bytes[i]) * 0x01000193;
    return value;
}

static uint32_t word_at(const void *buffer, size_t at)
{
    htx_archive archive = {.from = buffer, .at = at, .end = at + 4};
    return (uint32_t)htx_archive_word(&archive, 0, 0, UINT32_MAX);
}

static void put_word(htx_archive *archive, size_t value)
{
    htx_archive_word(archive, (uint32_t)value, 0, UINT32_MAX);
}

static size_t size_of(const struct section *section, const htx_context *context)
{
    htx_archive archive = {0};
    section->archive((htx_context *)context, &archive, false);
    return archive.at;
}

size_t htx_state_size(const htx_context *context)
{
    size_t size = HEADER_SIZE + HASH_SIZE;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        size += SECTION_HEADER_SIZE + size_of(&sections[i], context);
    return size;
}

htx_status htx_save_state(htx_context *context, void *buffer, size_t size)
{
    size_t needed = htx_state_size(context);
    if (size < needed)
        return htx_fail(&context->error, HTX_ERR_ARGUMENT,
                        "a saved state takes %zu bytes, and the buffer has %zu", needed, size);
    htx_rdp_finish(&context->rdp);

    htx_archive archive = {.to = buffer};
    put_word(&archive, MAGIC);
    put_word(&archive, STATE_VERSION);
    put_word(&archive, needed);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        put_word(&archive, sections[i].tag);
        put_word(&archive, size_of(&sections[i], context));
        sections[i].archive(context, &archive, false);
    }
    put_word(&archive, hash(buffer, archive.at));
    return HTX_OK;
}

/* The next two set each section's place in `found`. This one returns where the hash is. */
static size_t lay_out_version_1(htx_archive found[SECTION_COUNT])
{
    size_t at = VERSION_1_HEADER_SIZE;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        found[i].at = at;
        found[i].end = at += sections[i].size_in_version_1;
    }
    return at;
}

static bool find_sections(const void *buffer, size_t end, htx_archive found[SECTION_COUNT])
{
    size_t at = HEADER_SIZE;
    while (at + SECTION_HEADER_SIZE <= end) {
        uint32_t tag = word_at(buffer, at), size = word_at(buffer, at + 4);
        at += SECTION_HEADER_SIZE;
        if (size > end - at)
            return false;
        for (size_t i = 0; i < SECTION_COUNT; i++)
            if (sections[i].tag == tag)
                found[i] = (htx_archive){.at = at, .end = at + size};
        at += size;
    }
    return at == end;
}

/* Returns whether every field is in its range. */
static bool load_sections(htx_context *context, const void *buffer,
                          const htx_archive found[SECTION_COUNT], bool commit)
{
    bool damaged = false;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        htx_archive archive = found[i];
        archive.from = buffer;
        sections[i].archive(context, &archive, commit);
        damaged |= archive.damaged;
    }
    return !damaged;
}

htx_status htx_load_state(htx_context *context, const void *buffer, size_t size)
{
    htx_error *error = &context->error;
    if (size < HEADER_SIZE || word_at(buffer, 0) != MAGIC || word_at(buffer, 4) == 0)
        return htx_fail(error, HTX_ERR_FORMAT, "this is not a saved state");
    uint32_t version = word_at(buffer, 4);
    if (version > STATE_VERSION)
        return htx_fail(error, HTX_ERR_VERSION,
                        "the saved state has version %u, and this library reads up to %d", version,
                        STATE_VERSION);

    htx_archive found[SECTION_COUNT] = {0};
    size_t needed = version == 1 ? lay_out_version_1(found) + HASH_SIZE : word_at(buffer, 8);
    if (size < needed)
        return htx_fail(error, HTX_ERR_FORMAT, "the saved state is cut off at %zu of %zu bytes",
                        size, needed);
    size_t end = needed - HASH_SIZE;
    if (needed < HEADER_SIZE + HASH_SIZE || word_at(buffer, end) != hash(buffer, end) ||
        (version > 1 && !find_sections(buffer, end, found)) ||
        !load_sections(context, buffer, found, false))
        return htx_fail(error, HTX_ERR_FORMAT, "the saved state is damaged");

    htx_rdp_finish(&context->rdp);
    load_sections(context, buffer, found, true);
    if (context->scale)
        htx_scale_forget(context->scale);
    NOTIFY(context, on_state, context);
    return HTX_OK;
}
