/* What the command and the examples share: errors, options, files and pictures. */
#ifndef COMMON_COMMON_H
#define COMMON_COMMON_H

#include "tools/common/system.h"

#include <halftexel/halftexel.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

/* --- message.c --- */

/* In a function like printf(): fills an array with its text. */
#define FORMAT_LINE(line, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(line, sizeof(line), format, arguments);                                    \
        va_end(arguments);                                                                         \
    } while (0)

/* Prints one line on stderr, removes unfinished output and exits with EXIT_TROUBLE. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);
PRINTF_LIKE(1) void warn(const char *format, ...);

/* After a failed write, with errno set. If its reader has merely left, there is no message. */
_Noreturn void die_of_writing(const char *path);

/* For failures that a caller may survive: keeps the text for complaint(), and returns false. */
PRINTF_LIKE(1) bool complain(const char *format, ...);
const char *complaint(void);
void must(bool succeeded); /* dies with the complaint */

/* These die when memory runs out. allocate() gives zeros. */
void *allocate(size_t size);
void *reallocate(void *block, size_t size);
PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* Makes room for `count` items in an array that has room for *capacity. */
void *reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* Starts as zero. */
typedef struct byte_list {
    uint8_t *bytes; /* to be freed */
    size_t count, capacity;
} byte_list;

bool append_bytes(void *list, const void *bytes, size_t size); /* fits htx_writer */

/* Prints on stdout, and dies if that fails. */
PRINTF_LIKE(1) void print(const char *format, ...);
void print_bytes(const void *bytes, size_t size);
void print_name(const char *text); /* tamed */

/* Has `printer` called once, before any other text and before the program ends. */
void print_later(void (*printer)(void));
char *tame(char *text); /* replaces its control characters */

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* What turns a style on: nothing, unless stdout is a terminal. */
typedef enum text_style { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW } text_style;
const char *style(text_style wanted);

/* Shows on stderr how long work is going. It may be called often. */
PRINTF_LIKE(1) void progress(const char *format, ...);
void end_progress(void); /* also calls what print_later() was given */

/* --- options.c --- */

typedef struct text_list {
    const char **items; /* to be freed */
    size_t count;
} text_list;

/* Set one of the five destinations. */
typedef struct option_spec {
    const char *name;
    const char *value_name; /* NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    text_list *list;  /* for an option that may be repeated */
    uint32_t *choice; /* gets the index of the value in a value_name such as "auto|interpret" */
    uint32_t *number;
    uint32_t least, most;
    char letter;
} option_spec;

typedef struct usage {
    const char *operands;    /* "FILE X,Y" */
    const char *description; /* whole lines */
    int least, most;         /* operands */
} usage;

/* Handles --help and dies on a mistake. Returns the operands, which end with NULL. Those that name
 * files are protected as inputs. */
char **parse_options(int argc, char **argv, const usage *form, const option_spec *specs,
                     size_t count);

/* Decimal, or hexadecimal after 0x. Dies unless it is within the bounds. */
uint32_t parse_number(const char *what, const char *text, uint32_t least, uint32_t most);

/* The index of `text` among the names, in any letter case. Dies if it is none of them. */
size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count);

bool has_suffix(const char *text, const char *suffix); /* in any letter case */

/* --- output.c --- */

/* A file that appears whole or not at all. "-" is stdout, and a name that ends in .gz is gzipped.
 * These die on failure, and so if the file is an input or another output, under any name. */
typedef struct output output;
output *open_output(const char *path);
bool write_output(void *file, const void *bytes, size_t size); /* fits htx_writer */
void close_output(output *file);
void write_file(const char *path, const void *bytes, size_t size);

void protect_input(const char *path);

/* After the first, files that are closed wait for the second, and appear together. */
void hold_outputs(void);
void release_outputs(void);
void discard_outputs(void); /* safe in a signal handler */

/* --- png.c --- */

enum { PICTURE_SIDE_MAX = 4096 };

typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels; /* R, G, B, A, row after row; to be freed */
} picture;

picture new_picture(uint32_t width, uint32_t height);
bool is_png(const char *path);
bool read_png(const char *path, picture *read); /* of any colour type and depth; complains */

/* What an indexed PNG holds beside its pixels. */
typedef struct png_palette {
    uint8_t *indices; /* one for each pixel; to be freed. NULL if the PNG is not indexed */
    uint8_t colors[256][4];
    size_t count;
} png_palette;

bool read_indexed_png(const char *path, picture *read, png_palette *palette);
byte_list encode_png(const picture *written);
void write_png(const char *path, const picture *written);

#endif
