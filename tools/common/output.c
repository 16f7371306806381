/* Output goes to a temporary file beside its target, which it replaces once it is complete. */
#include "tools/common/common.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct output {
    char *path;
    char *target; /* resolved; NULL for a pipe or a device, which is written in place */
    char *volatile temporary;
    file_facts replaced;
    gzFile stream;
    output *volatile next;
};

typedef struct protected_input {
    struct protected_input *next;
    char *path;
    file_facts facts;
} protected_input;

static output *volatile unfinished; /* a signal handler reads this list */
static void *by_target;             /* a tree of those that have one */
static protected_input *inputs;
static bool holding;

void discard_outputs(void)
{
    for (const output *file = unfinished; file; file = file->next)
        if (file->temporary)
            remove_file(file->temporary);
}

static _Noreturn void give_up(const output *file)
{
    die_of_writing(file->path);
}

static void spare(const protected_input *read, const char *path, file_facts written)
{
    if (is_same_file(read->facts, written))
        die("cannot write %s: it is the input %s", path, read->path);
}

void protect_input(const char *path)
{
    file_facts facts = strcmp(path, "-") == 0 ? facts_of_stream(stdin) : facts_of_path(path);
    if (facts.kind != REGULAR_FILE || (inputs && is_same_file(inputs->facts, facts)))
        return;
    protected_input *read = allocate(sizeof *read);
    *read = (protected_input){inputs, format_text("%s", path), facts};
    inputs = read;
    for (const output *file = unfinished; file; file = file->next)
        spare(read, file->path, file->replaced);
}

static int compare_targets(const void *left, const void *right)
{
    return strcmp(((const output *)left)->target, ((const output *)right)->target);
}

static int open_descriptor(output *file)
{
    file_facts out = facts_of_stream(stdout);
    bool to_stdout = strcmp(file->path, "-") == 0;
    file->replaced = to_stdout ? out : facts_of_path(file->path);
    for (const protected_input *read = inputs; read; read = read->next)
        spare(read, file->path, file->replaced);
    if (to_stdout || is_same_file(file->replaced, out))
        return fflush(stdout) == 0 ? duplicate_stdout() : -1;
    if (file->replaced.kind != NO_FILE && file->replaced.kind != REGULAR_FILE)
        return open_in_place(file->path);

    file->target = resolve_path(file->path);
    if (!file->target)
        return -1;
    const output *const *first = tsearch(file, &by_target, compare_targets);
    if (!first)
        die("out of memory");
    if (*first != file)
        die("cannot write %s: it is also the output %s", file->path, (*first)->path);
    return create_beside(file->target, &file->temporary);
}

output *open_output(const char *path)
{
    output *file = allocate(sizeof *file);
    file->path = format_text("%s", path);
    file->next = unfinished;
    unfinished = file;
    int descriptor = open_descriptor(file);
    if (descriptor >= 0)
        file->stream = gzdopen(descriptor, has_suffix(path, ".gz") ? "wb" : "wbT");
    if (!file->stream)
        give_up(file);
    gzbuffer(file->stream, 1 << 17);
    return file;
}

bool write_output(void *file, const void *bytes, size_t size)
{
    if (gzfwrite(bytes, 1, size, ((output *)file)->stream) != size)
        give_up(file);
    return true;
}

void close_output(output *file)
{
    /* Flushing first keeps errno, which closing may change. */
    if (gzflush(file->stream, Z_FINISH) != Z_OK || gzclose(file->stream) != Z_OK)
        give_up(file);
    file->stream = NULL;
    if (!holding)
        release_outputs();
}

void hold_outputs(void)
{
    holding = true;
}

void release_outputs(void)
{
    for (output *volatile *link = &unfinished; *link;) {
        output *file = *link;
        if (file->stream) {
            link = &file->next;
            continue;
        }
        if (file->target && !replace_file(file->target, file->temporary))
            give_up(file);
        *link = file->next;
        if (file->target)
            tdelete(file, &by_target, compare_targets);
        free(file->temporary);
        free(file->target);
        free(file->path);
        free(file);
    }
}

void write_file(const char *path, const void *bytes, size_t size)
{
    output *file = open_output(path);
    write_output(file, bytes, size);
    close_output(file);
}
