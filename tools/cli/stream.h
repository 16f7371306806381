/* The bytes of an input file, which may be gzipped. "-" is stdin. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "tools/cli/cli.h"

typedef struct stream stream;

stream *open_stream(const char *path); /* complains and gives NULL on failure */
void close_stream(stream *file);

/* Fits htx_read_function: 0 at the end, and -1 with a complaint on failure. */
ptrdiff_t read_stream(void *file, void *bytes, size_t size);

/* Before the first read: the first bytes, which are still to be read. Returns how many there are,
 * up to PEEK_SIZE, or -1 with a complaint. */
enum { PEEK_SIZE = 4096 };
ptrdiff_t peek_stream(stream *file, const uint8_t **bytes);

uint64_t bytes_read(const stream *file);

/* Whether a read has found the file at its end, even in the middle of its gzip data. */
bool ran_out(const stream *file);

/* Lets the file be opened again even if it is a pipe, whose bytes are then kept as they come. */
void keep_for_rereading(const char *path);

#endif
