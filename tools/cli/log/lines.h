/* A text file as lines, without their ends and comments. */
#ifndef CLI_LOG_LINES_H
#define CLI_LOG_LINES_H

#include "tools/cli/stream.h"

enum { LINE_MAX_BYTES = 1 << 20 };

/* Set `file` and `path`, and leave the rest zero. */
typedef struct line_reader {
    stream *file;
    const char *path;
    uint64_t number; /* of the line in `text`, from 1 */
    bool ended, failed;
    char text[LINE_MAX_BYTES + 1];

    bool is_wide, after_return, in_comment;
    size_t used, count;
    uint8_t bytes[1 << 14];
} line_reader;

/* False at the end, or with `failed` set and a complaint. */
bool read_line(line_reader *lines);

/* Complains with the file's name and the line's number, and returns false. */
PRINTF_LIKE(2) bool refuse_line(line_reader *lines, const char *format, ...);

#endif
