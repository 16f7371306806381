#include "tools/cli/compare/expected.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

size_t case_stem(const char *path, const char *kind)
{
    size_t end = strlen(path) - (has_suffix(path, ".gz") ? 3 : 0);
    size_t length = strlen(kind);
    return end > length && strncasecmp(path + end - length, kind, length) == 0 ? end - length : 0;
}

static bool is_file(const char *path)
{
    struct stat kind;
    return stat(path, &kind) == 0 && S_ISREG(kind.st_mode);
}

char *find_sibling(const char *path, size_t stem, const char *kind)
{
    for (int form = 0; form < 4; form++) {
        char *sibling = format_text("%.*s%s%s", (int)stem, path, kind, form & 1 ? "" : ".gz");
        for (char *at = sibling + stem; form & 2 && *at; at++)
            *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
        if (is_file(sibling))
            return sibling;
        free(sibling);
    }
    return NULL;
}

bool is_expected_memory(const char *path)
{
    input in;
    if (!is_file(path) || !open_input(&in, path, &(input_options){.quiet = true}))
        return false;
    htx_record record;
    while (next_record(&in, &record) && is_staging(record.kind))
        continue;
    close_input(&in);
    return in.ended && !in.failed;
}

static void stage_memory_of(renderer *onto, renderer *from)
{
    fetch_hidden(from, 0, from->rdram_size);
    uint8_t *bytes = allocate(from->rdram_size);
    htx_read_rdram(from->view, 0, bytes, from->rdram_size);
    swap_bytes(bytes, from->rdram_size);
    play_record(onto, &(htx_record){HTX_RECORD_STAGE_RDRAM, 0, bytes, .size = from->rdram_size});
    play_record(onto, &(htx_record){HTX_RECORD_STAGE_HIDDEN, 0, from->hidden,
                                    .size = from->rdram_size / 2});
    free(bytes);
}

bool lay_expected(renderer *onto, const char *path, renderer *rest)
{
    if (case_stem(path, ".console"))
        stage_memory_of(onto, rest);
    if (!play_file(onto, path, &(input_options){.quiet = true}))
        return false;
    play_record(onto, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    play_record(onto, &(htx_record){.kind = HTX_RECORD_FLUSH_HIDDEN});
    onto->kept.pixels = 0;
    return true;
}
