/* system.h, on POSIX. */
#include "tools/common/common.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static file_facts facts_of(const struct stat *status)
{
    file_kind kind = S_ISDIR(status->st_mode) ? FOLDER : PIPE_OR_DEVICE;
    return (file_facts){S_ISREG(status->st_mode) ? REGULAR_FILE : kind, (uint64_t)status->st_dev,
                        (uint64_t)status->st_ino};
}

file_facts facts_of_path(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? facts_of(&status) : (file_facts){NO_FILE, 0, 0};
}

file_facts facts_of_stream(FILE *file)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? facts_of(&status) : (file_facts){NO_FILE, 0, 0};
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* realpath() needs the file to exist, so the links in the last part are followed here. */
char *resolve_path(const char *path)
{
    enum { LINKS_MAX = 40, LINK_SIZE = 4096 };
    char *name = format_text("%s", path);
    char link[LINK_SIZE];
    int links = 0;
    for (ssize_t size; links < LINKS_MAX && (size = readlink(name, link, sizeof link)) > 0;
         links++) {
        char *next =
            format_text("%.*s%.*s", *link == '/' ? 0 : folder_length(name), name, (int)size, link);
        free(name);
        name = next;
    }
    char *folder = format_text("%.*s.", folder_length(name), name);
    errno = ELOOP;
    char *real_folder = links < LINKS_MAX ? realpath(folder, NULL) : NULL;
    char *resolved =
        real_folder ? format_text("%s/%s", real_folder, name + folder_length(name)) : NULL;
    free(real_folder);
    free(folder);
    free(name);
    return resolved;
}

int duplicate_stdout(void)
{
    return dup(STDOUT_FILENO);
}

int open_in_place(const char *path)
{
    return open(path, O_WRONLY | O_CLOEXEC);
}

int create_beside(const char *target, char *volatile *temporary)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = 0666 & ~mask};
    if (stat(target, &old) == 0 ? access(target, W_OK) != 0 : errno != ENOENT)
        return -1;
    *temporary = format_text("%.*s.halftexel-XXXXXX", folder_length(target), target);
    int descriptor = mkstemp(*temporary);
    if (descriptor >= 0) /* some file systems have no modes */
        (void)fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

bool replace_file(const char *target, const char *temporary)
{
    return rename(temporary, target) == 0;
}

void remove_file(const char *path)
{
    unlink(path);
}

char **list_folder(const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return NULL;
    char **names = allocate(((size_t)count + 1) * sizeof *names);
    for (int i = 0; i < count; i++) {
        names[i] = format_text("%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}

void *open_library(const char *path, const char **why)
{
    char *file = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    free(file);
    *why = library ? NULL : dlerror();
    return library;
}

void *find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void close_library(void *library)
{
    dlclose(library);
}

bool is_terminal(FILE *file)
{
    return isatty(fileno(file));
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void (*before_leaving)(void);

static void leave_on_signal(int number)
{
    before_leaving();
    (void)raise(number);
}

void prepare_process(void (*clean_up)(void))
{
    /* The last four are for an outside renderer that crashes. */
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    before_leaving = clean_up;
    struct sigaction leave = {.sa_handler = leave_on_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(endings[i], &leave, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void leave_closed_pipe(void)
{
    (void)signal(SIGPIPE, SIG_DFL);
    (void)raise(SIGPIPE);
    _Exit(EXIT_TROUBLE);
}
