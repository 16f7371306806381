#include "lib/gbi/identify.h"

#include "lib/base/checksum.h"

enum { DATA_MAX = 4096, CODE_PROBE = 128 };

/* Goes through every build in the catalog. Start with a zeroed cursor. */
typedef struct cursor {
    size_t family, index;
} cursor;

static htx_identity next_build(const htx_catalog *catalog, cursor *at)
{
    for (; at->family < catalog->family_count; at->family++, at->index = 0) {
        const htx_build *build = catalog->families[at->family]->build(at->index++);
        if (build)
            return (htx_identity){build, at->family};
    }
    return (htx_identity){0};
}

INLINE uint64_t doubleword_at(const htx_memory *memory, uint32_t address)
{
    if (USUALLY(address + 8 <= memory->size))
        return (uint64_t)memory_word_at(memory, memory->rdram + address) << 32 |
               memory_word_at(memory, memory->rdram + address + 4);
    return (uint64_t)memory_read32(memory, address) << 32 | memory_read32(memory, address + 4);
}

/* The checksums of every length so far, so that one pass over memory serves all builds. */
typedef struct checksums {
    uint32_t address, size;
    uint64_t up_to[HTX_SIGNATURE_MAX / 8 + 1];
} checksums;

static void start_checksums(checksums *sums, uint32_t address)
{
    sums->address = dma_address(address);
    sums->size = 0;
    sums->up_to[0] = 0;
}

static bool matches(checksums *sums, htx_output *output, htx_signature signature)
{
    if (sums->size < signature.size)
        output_settle(output, sums->address, signature.size);
    const htx_memory memory = output->rdp->memory;
    for (uint64_t sum = sums->up_to[sums->size / 8]; sums->size < signature.size; sums->size += 8) {
        sum = htx_checksum(sum, doubleword_at(&memory, sums->address + sums->size));
        sums->up_to[sums->size / 8 + 1] = sum;
    }
    return sums->up_to[signature.size / 8] == signature.checksum;
}

static htx_identity identify_by_checksum(const htx_catalog *catalog, htx_output *output,
                                         htx_microcode code)
{
    checksums text, data;
    start_checksums(&text, code.text);
    start_checksums(&data, code.data);
    htx_identity found;
    for (cursor at = {0}; (found = next_build(catalog, &at)).build;)
        if (code.data_size >= found.build->data.size && matches(&data, output, found.build->data) &&
            matches(&text, output, found.build->text))
            break;
    return found;
}

/* A banner reads "RSP Gfx ucode S2DEX  1.07 ..." or "RSP SW Version: 2.0D ...". The data is often
 * declared longer than it is, and may then take in another microcode's: only the first counts. */
htx_identity htx_identify_by_banner(const htx_catalog *catalog, htx_output *output, uint32_t data,
                                    uint32_t data_size)
{
    static const char start[] = "RSP ";
    char text[DATA_MAX + 1] = {0};
    uint32_t size = data_size < DATA_MAX ? data_size : DATA_MAX;
    data &= HTX_ADDRESS_MASK;
    output_settle(output, data, size);
    for (uint32_t at = 0; at < size; at++) {
        char letter = (char)memory_read8(&output->rdp->memory, data + at);
        text[at] = (char)(letter ? letter : ' ');
    }

    const char *banner = strstr(text, start);
    htx_identity found = {0};
    for (cursor at = {0}; banner && (found = next_build(catalog, &at)).build;)
        if (strncmp(banner + strlen(start), found.build->banner, strlen(found.build->banner)) == 0)
            break;
    return found;
}

bool htx_holds_code(htx_output *output, uint32_t address)
{
    address = dma_address(address);
    output_settle(output, address, CODE_PROBE);
    for (uint32_t at = 0; at < CODE_PROBE; at += 8)
        if (doubleword_at(&output->rdp->memory, address + at))
            return true;
    return false;
}

htx_identity htx_identify(const htx_catalog *catalog, htx_output *output, htx_microcode code)
{
    const char *name = htx_name_at(catalog, code.text);
    htx_identity found = {0};
    for (cursor at = {0}; name && (found = next_build(catalog, &at)).build;)
        if (strcmp(name, found.build->name) == 0)
            return found;
    if (htx_holds_code(output, code.text))
        return identify_by_checksum(catalog, output, code);
    return name ? found : htx_identify_by_banner(catalog, output, code.data, code.data_size);
}

const char *htx_name_at(const htx_catalog *catalog, uint32_t text)
{
    for (size_t i = 0; i < HTX_NAMED_MICROCODES_MAX; i++)
        if (catalog->named[i].name[0] && catalog->named[i].text == dma_address(text))
            return catalog->named[i].name;
    return NULL;
}

bool htx_give_name(htx_catalog *catalog, uint32_t text, const char *name)
{
    htx_named *vacant = NULL;
    for (size_t i = 0; i < HTX_NAMED_MICROCODES_MAX; i++) {
        htx_named *slot = &catalog->named[i];
        if (slot->text == dma_address(text))
            *slot = (htx_named){0};
        if (!vacant && !slot->name[0])
            vacant = slot;
    }
    if (name && vacant) {
        vacant->text = dma_address(text);
        memcpy(vacant->name, name, strlen(name));
    }
    return !name || vacant;
}

void htx_names_archive(htx_catalog *catalog, htx_archive *archive, bool commit)
{
    for (size_t i = 0; i < HTX_NAMED_MICROCODES_MAX; i++) {
        htx_named named = catalog->named[i];
        ARCHIVE(archive, named.text, 0, HTX_ADDRESS_MASK);
        for (size_t at = 0; at < sizeof named.name - 1; at++)
            ARCHIVE(archive, named.name[at], 0, '~');
        if (commit)
            catalog->named[i] = named;
    }
}
