/* Finding test cases in folders, and lists of those that are known to fail. */
#ifndef CLI_CASES_FIND_H
#define CLI_CASES_FIND_H

#include "tools/cli/cli.h"

typedef struct test_case {
    const char *path;
    size_t stem;      /* the length of the path up to .rdp or .task */
    const char *name; /* the end of the path, which a baseline knows it by */
} test_case;

typedef struct case_finder {
    text_list skipped_names;
    void (*on_case)(void *user, const test_case *found);
    void *user;
} case_finder;

/* In order of their names. Where there is a NAME.task, it stands for NAME.rdp too. The paths end
 * with NULL. Dies if one cannot be read. */
void find_cases(const case_finder *finder, char *const *paths);

/* Names of cases, one a line. A tab ends the name, and # starts a line of comment. */
typedef struct baseline {
    byte_list text;
    char **names; /* sorted */
    size_t count;
} baseline;

baseline read_baseline(const char *path); /* dies on failure */
bool is_in_baseline(const baseline *known, const test_case *one);
void free_baseline(baseline *known);

void add_baseline_line(byte_list *text, const test_case *one, const char *comment);

#endif
