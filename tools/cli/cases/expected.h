/* Test cases: a capture, with what it should give in a file beside it. */
#ifndef CLI_CASES_EXPECTED_H
#define CLI_CASES_EXPECTED_H

#include "tools/cli/replayer.h"

/* NAME.rdp or NAME.task, gzipped or not. Returns the length of NAME, or 0 for any other name. */
size_t case_stem(const char *path, const char *kind);

/* NAME plus the kind, with or without .gz, or NULL if there is neither. To be freed. */
char *find_sibling(const char *path, size_t stem, const char *kind);

/* Whether the file holds staging records and nothing else. */
bool is_expected_memory(const char *path);

/* Makes the memory of a renderer of ours what the file expects of the capture. That is laid over
 * the staged memory; or, for NAME.console, which has only some rows, over that of `drawn`, which
 * has played the capture. Tasks' FIFOs are always taken from there. */
bool lay_expected(replayer *onto, const char *path, const char *capture, replayer *drawn);

#endif
