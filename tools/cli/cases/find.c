#include "tools/cli/cases/find.h"
#include "tools/cli/cases/expected.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The folders that hold the one in hand, so that a link back to one is not followed for ever. */
typedef struct ancestor {
    file_facts facts;
    const struct ancestor *parent;
} ancestor;

static void offer_file(const case_finder *finder, const char *path, size_t name_start, bool named)
{
    size_t stem = case_stem(path, ".task");
    if (!stem) {
        stem = case_stem(path, ".rdp");
        char *task = stem && !named ? find_sibling(path, stem, ".task") : NULL;
        bool has_task = task;
        free(task);
        if (has_task)
            return;
    }
    if (!stem && named)
        die("%s: a case is NAME.rdp or NAME.task, gzipped or not", path);
    if (stem)
        finder->on_case(finder->user, &(test_case){path, stem, path + name_start});
}

static bool is_skipped(const case_finder *finder, const char *name)
{
    for (size_t i = 0; i < finder->skipped_names.count; i++)
        if (strcmp(name, finder->skipped_names.items[i]) == 0)
            return true;
    return name[0] == '.';
}

static void look_in(const case_finder *finder, const char *path, size_t name_start,
                    const ancestor *parent)
{
    ancestor self = {facts_of_path(path), parent};
    if (self.facts.kind == NO_FILE && !parent)
        die("%s: %s", path, strerror(errno));
    if (self.facts.kind == NO_FILE || self.facts.kind == REGULAR_FILE)
        offer_file(finder, path, name_start, !parent);
    if (self.facts.kind != FOLDER)
        return;
    for (const ancestor *at = parent; at; at = at->parent)
        if (is_same_file(at->facts, self.facts))
            return;

    char **names = list_folder(path);
    if (!names)
        die("%s: %s", path, strerror(errno));
    for (char **name = names; *name; name++) {
        char *inner = format_text("%s%s%s", path, has_suffix(path, "/") ? "" : "/", *name);
        if (!is_skipped(finder, *name))
            look_in(finder, inner, name_start, &self);
        free(inner);
        free(*name);
    }
    free(names);
}

/* Names do not depend on where the folders are: they start inside a lone folder, and otherwise with
 * the last part of each path. */
void find_cases(const case_finder *finder, char *const *paths)
{
    for (char *const *path = paths; *path; path++) {
        size_t start = strlen(*path);
        if (!paths[1] && facts_of_path(*path).kind == FOLDER) {
            start += !has_suffix(*path, "/");
        } else {
            while (start && (*path)[start - 1] == '/')
                start--;
            while (start && (*path)[start - 1] != '/')
                start--;
        }
        look_in(finder, *path, start, NULL);
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

baseline read_baseline(const char *path)
{
    baseline known = {0};
    FILE *file = fopen(path, "rb");
    char chunk[4096];
    for (size_t got = 0; file && (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        if (memchr(chunk, 0, got))
            die("%s: a baseline is text in UTF-8, with one case a line", path);
        append_bytes(&known.text, chunk, got);
    }
    if (!file || ferror(file))
        die("%s: %s", path, strerror(errno));
    (void)fclose(file);
    append_bytes(&known.text, "", 1);

    size_t capacity = 0;
    char *text = (char *)known.text.bytes;
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* a byte-order mark */
    for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        size_t length = strcspn(line, "\t");
        while (length && line[length - 1] == ' ')
            length--;
        line[length] = '\0';
        known.names = reserve(known.names, &capacity, known.count + 1, sizeof *known.names);
        known.names[known.count] = line;
        known.count += length && *line != '#';
    }
    if (known.count)
        qsort(known.names, known.count, sizeof *known.names, compare_names);
    return known;
}

/* A name that starts with # would read as a comment. */
static char *line_for(const char *name)
{
    return tame(format_text("%s%s", *name == '#' ? "./" : "", name));
}

bool is_in_baseline(const baseline *known, const test_case *one)
{
    char *forms[2] = {line_for(one->name), line_for(one->path)};
    bool found = false;
    for (size_t i = 0; i < 2; i++) {
        found |= known->count && bsearch(&forms[i], known->names, known->count,
                                         sizeof *known->names, compare_names);
        free(forms[i]);
    }
    return found;
}

void free_baseline(baseline *known)
{
    free(known->text.bytes);
    free(known->names);
}

void add_baseline_line(byte_list *text, const test_case *one, const char *comment)
{
    char *name = line_for(one->name);
    char *line = format_text("%s\t# %s\n", name, comment);
    append_bytes(text, line, strlen(line));
    free(line);
    free(name);
}
