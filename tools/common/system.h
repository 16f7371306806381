/* All that the tools ask of the operating system, beyond standard C. Failures set errno. */
#ifndef COMMON_SYSTEM_H
#define COMMON_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum file_kind { NO_FILE, REGULAR_FILE, FOLDER, PIPE_OR_DEVICE } file_kind;

/* What a name leads to, through any links. */
typedef struct file_facts {
    file_kind kind;
    uint64_t device, number;
} file_facts;

file_facts facts_of_path(const char *path);
file_facts facts_of_stream(FILE *file);

static inline bool is_same_file(file_facts a, file_facts b)
{
    return a.kind != NO_FILE && a.kind == b.kind && a.device == b.device && a.number == b.number;
}

/* The one absolute name of the file that opening this path to write would reach, whether or not it
 * exists yet. To be freed; NULL on failure. */
char *resolve_path(const char *path);

/* These give a descriptor to write to, or -1. */
int duplicate_stdout(void);
int open_in_place(const char *path);

/* Makes a hidden file in the folder of a resolved path, with the permissions that the target has
 * or would get. Fails if the target is read-only. *temporary is its name, to be freed. */
int create_beside(const char *target, char *volatile *temporary);
bool replace_file(const char *target, const char *temporary);
void remove_file(const char *path); /* safe in a signal handler */

/* The names in a folder, sorted, ending with NULL. Free each and the list. NULL on failure. */
char **list_folder(const char *path);

/* The loader's search path plays no part. On failure the first gives NULL, and sets *why. */
void *open_library(const char *path, const char **why);
void *find_symbol(void *library, const char *name);
void close_library(void *library);

bool is_terminal(FILE *file);
double seconds_now(void);

/* Has `clean_up` called before a signal ends the process. A closed pipe and a file past its size
 * limit become errors of the write instead. */
void prepare_process(void (*clean_up)(void));

/* Ends the process in silence, as any filter does when its reader has left. */
_Noreturn void leave_closed_pipe(void);

#endif
