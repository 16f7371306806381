/* Output goes to a temporary file beside its target, which it replaces once it is complete. */
#include "tools/common/common.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

struct output {
    char *path;
    char *target; /* with links followed; NULL for a pipe or a device, which is written in place */
    gzFile stream;
};

static char *volatile temporary;

/* Also called from signal handlers. */
void discard_output(void)
{
    if (temporary)
        unlink(temporary);
}

static _Noreturn void give_up(const output *file)
{
    die("cannot write %s: %s", file->path, strerror(errno));
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool is_stdout(const struct stat *file)
{
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

static int open_descriptor(output *file)
{
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    if (strcmp(file->path, "-") == 0 || (exists && is_stdout(&old)))
        return fflush(stdout) == 0 ? dup(STDOUT_FILENO) : -1;
    if (exists && !S_ISREG(old.st_mode))
        return open(file->path, O_WRONLY | O_CLOEXEC);
    if (exists && access(file->path, W_OK) != 0)
        return -1;

    file->target = exists ? realpath(file->path, NULL) : format_text("%s", file->path);
    if (!file->target)
        return -1;
    const char *slash = strrchr(file->target, '/');
    int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    temporary = format_text("%.*s.halftexel-XXXXXX", folder_length, file->target);
    int descriptor = mkstemp(temporary);
    if (descriptor >= 0) /* some file systems have no modes */
        (void)fchmod(descriptor, exists ? old.st_mode & 0777 : default_mode());
    return descriptor;
}

output *open_output(const char *path)
{
    output *file = allocate(sizeof *file);
    file->path = format_text("%s", path);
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
    if (gzflush(file->stream, Z_FINISH) != Z_OK || gzclose(file->stream) != Z_OK ||
        (file->target && rename(temporary, file->target) != 0))
        give_up(file);
    char *renamed = temporary;
    temporary = NULL;
    free(renamed);
    free(file->target);
    free(file->path);
    free(file);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    output *file = open_output(path);
    write_output(file, bytes, size);
    close_output(file);
}
