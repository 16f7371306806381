/* system.h, on Windows. */
#include "tools/common/common.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

static void set_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME: errno = ENOENT; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: errno = EACCES; break;
    default: errno = EIO;
    }
}

/* With no access to the contents, so that it works on folders and on files in use. */
static HANDLE open_to_ask(const char *path)
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        set_errno();
    return file;
}

static HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file)); /* NOLINT(performance-no-int-to-ptr) */
}

static file_facts facts_of(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION about;
    if (file == INVALID_HANDLE_VALUE)
        return (file_facts){NO_FILE, 0, 0};
    /* Pipes and devices have no numbers, and the handle keeps them from all seeming one. */
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &about))
        return (file_facts){PIPE_OR_DEVICE, 0, (uintptr_t)file};
    return (file_facts){about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FOLDER : REGULAR_FILE,
                        about.dwVolumeSerialNumber,
                        (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
}

file_facts facts_of_path(const char *path)
{
    HANDLE file = open_to_ask(path);
    file_facts facts = facts_of(file);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return facts;
}

file_facts facts_of_stream(FILE *file)
{
    return facts_of(handle_of(file));
}

/* Of an absolute path, with its last backslash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '\\');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Through links and short names, and in its own case. NULL if there is no such file. */
static char *final_path(const char *path)
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD size = GetFinalPathNameByHandleA(file, NULL, 0, 0) + 1;
    char *final = allocate(size);
    DWORD length = GetFinalPathNameByHandleA(file, final, size, 0);
    CloseHandle(file);
    if (length && length < size)
        return final;
    free(final); /* some drivers do not know */
    return format_text("%s", path);
}

char *resolve_path(const char *path)
{
    char *full = _fullpath(NULL, path, 0);
    if (!full)
        return NULL;
    char *resolved = final_path(full);
    if (!resolved) {
        char *folder = format_text("%.*s", folder_length(full), full);
        char *real = final_path(folder);
        if (real)
            resolved = format_text("%s%s%s", real, real[folder_length(real)] ? "\\" : "",
                                   full + folder_length(full));
        free(real);
        free(folder);
    }
    free(full);
    return resolved;
}

int duplicate_stdout(void)
{
    return _dup(_fileno(stdout));
}

int open_in_place(const char *path)
{
    return _open(path, _O_WRONLY | _O_BINARY | _O_NOINHERIT);
}

/* Shared for deleting, or remove_file() would fail while the file is open. */
int create_beside(const char *target, char *volatile *temporary)
{
    static unsigned long count;
    DWORD attributes = GetFileAttributesA(target);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY) {
        errno = EACCES;
        return -1;
    }
    for (;;) {
        char *name = format_text("%.*s.halftexel-%lu-%lu", folder_length(target), target,
                                 GetCurrentProcessId(), count++);
        HANDLE file = CreateFileA(name, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW,
                                  FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE) {
            *temporary = name;
            return _open_osfhandle((intptr_t)file, _O_WRONLY | _O_BINARY);
        }
        bool taken = GetLastError() == ERROR_FILE_EXISTS;
        set_errno();
        free(name);
        if (!taken)
            return -1;
    }
}

bool replace_file(const char *target, const char *temporary)
{
    bool moved = MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING);
    if (!moved)
        set_errno();
    return moved;
}

void remove_file(const char *path)
{
    DeleteFileA(path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **list_folder(const char *path)
{
    WIN32_FIND_DATAA entry;
    char *pattern = format_text("%s\\*", path);
    HANDLE search = FindFirstFileA(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        set_errno();
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;

    size_t count = 0;
    size_t capacity = 0;
    char **names = NULL;
    do {
        names = reserve(names, &capacity, count + 2, sizeof *names);
        names[count++] = format_text("%s", entry.cFileName);
    } while (FindNextFileA(search, &entry));
    names[count] = NULL;
    FindClose(search);
    qsort(names, count, sizeof *names, compare_names);
    return names;
}

void *open_library(const char *path, const char **why)
{
    static char message[256];
    char *full = _fullpath(NULL, path, 0);
    HMODULE library = full ? LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : NULL;
    if (!library)
        FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                           FORMAT_MESSAGE_MAX_WIDTH_MASK,
                       NULL, GetLastError(), 0, message, sizeof message, NULL);
    free(full);
    *why = library ? NULL : message;
    return library;
}

void *find_symbol(void *library, const char *name)
{
    FARPROC function = GetProcAddress(library, name);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

void close_library(void *library)
{
    FreeLibrary(library);
}

/* A console takes the escape sequences of a terminal only when asked to. */
bool is_terminal(FILE *file)
{
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode) &&
           (file == stdin ||
            SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

double seconds_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return (double)count.QuadPart / (double)per_second.QuadPart;
}

static void (*before_leaving)(void);

/* The runtime has put the default action back already. */
static void leave_on_signal(int number)
{
    before_leaving();
    (void)raise(number);
}

void prepare_process(void (*clean_up)(void))
{
    static const int endings[] = {SIGINT, SIGBREAK, SIGTERM, SIGSEGV, SIGFPE, SIGABRT};
    before_leaving = clean_up;
    for (size_t i = 0; i < COUNT(endings); i++)
        (void)signal(endings[i], leave_on_signal);

    _fmode = _O_BINARY;
    for (int descriptor = 0; descriptor < 3; descriptor++)
        (void)_setmode(descriptor, _O_BINARY);
}

void leave_closed_pipe(void)
{
    before_leaving();
    _Exit(EXIT_TROUBLE);
}
