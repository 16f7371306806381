/* This calls inflate() because gzread() drops, with no word, whatever follows the gzip data. */
#include "tools/cli/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK_SIZE = 1 << 15, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

/* A pipe, and what has been read from it. It lasts as long as the process. */
typedef struct kept_pipe {
    struct kept_pipe *next;
    const char *path;
    FILE *file;
    byte_list so_far;
} kept_pipe;

static kept_pipe *kept_pipes;

struct stream {
    const char *path;
    FILE *file;
    kept_pipe *pipe;
    size_t pipe_offset;
    uint64_t given;
    bool gzipped, between_members, ran_out;
    z_stream zlib; /* next_in and avail_in are the rest of the chunk, gzipped or not */
    size_t peeked_count;
    uint8_t peeked[PEEK_SIZE], chunk[CHUNK_SIZE];
};

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

static kept_pipe *find_pipe(const char *path)
{
    kept_pipe *pipe = kept_pipes;
    while (pipe && strcmp(pipe->path, path) != 0)
        pipe = pipe->next;
    return pipe;
}

void keep_for_rereading(const char *path)
{
    if (find_pipe(path) || (!is_stdin(path) && facts_of_path(path).kind != PIPE_OR_DEVICE))
        return;
    kept_pipe *pipe = allocate(sizeof *pipe);
    *pipe = (kept_pipe){kept_pipes, path, .file = is_stdin(path) ? stdin : fopen(path, "rb")};
    if (!pipe->file)
        die("%s: %s", path, strerror(errno));
    kept_pipes = pipe;
}

/* Leaves the chunk empty at the end of the file. */
static bool read_chunk(stream *self)
{
    kept_pipe *pipe = self->pipe;
    bool from_memory = pipe && self->pipe_offset < pipe->so_far.count;
    size_t got = from_memory ? pipe->so_far.count - self->pipe_offset
                             : fread(self->chunk, 1, CHUNK_SIZE, self->file);
    got = got < CHUNK_SIZE ? got : CHUNK_SIZE;
    if (from_memory)
        memcpy(self->chunk, pipe->so_far.bytes + self->pipe_offset, got);
    else if (pipe)
        append_bytes(&pipe->so_far, self->chunk, got);
    self->pipe_offset += got;
    self->zlib.next_in = self->chunk;
    self->zlib.avail_in = (uInt)got;
    return !ferror(self->file) || complain("%s: %s", self->path, strerror(errno));
}

stream *open_stream(const char *path)
{
    protect_input(path);
    stream *self = allocate(sizeof *self);
    self->path = path;
    self->pipe = find_pipe(path);
    if (self->pipe)
        self->file = self->pipe->file;
    else
        self->file = is_stdin(path) ? stdin : fopen(path, "rb");
    if (self->file ? !read_chunk(self) : !complain("%s: %s", path, strerror(errno))) {
        close_stream(self);
        return NULL;
    }
    self->gzipped = self->zlib.avail_in >= 2 && memcmp(self->chunk, "\x1F\x8B", 2) == 0;
    if (self->gzipped && inflateInit2(&self->zlib, GZIP_WINDOW_BITS) != Z_OK)
        die("out of memory");
    return self;
}

void close_stream(stream *file)
{
    if (!file)
        return;
    if (file->gzipped)
        inflateEnd(&file->zlib);
    if (file->file && file->file != stdin && !file->pipe)
        (void)fclose(file->file);
    free(file);
}

/* Moves some of the chunk to next_out. */
static bool unpack(stream *self)
{
    z_stream *zlib = &self->zlib;
    if (!self->gzipped) {
        uInt size = zlib->avail_in < zlib->avail_out ? zlib->avail_in : zlib->avail_out;
        memcpy(zlib->next_out, zlib->next_in, size);
        zlib->next_in += size;
        zlib->avail_in -= size;
        zlib->avail_out -= size;
        return true;
    }
    if (self->between_members && *zlib->next_in == 0) { /* gzip allows padding */
        zlib->next_in++;
        zlib->avail_in--;
        return true;
    }
    if (self->between_members && *zlib->next_in != 0x1F)
        return complain("%s: more follows its gzip data: were two files joined?", self->path);
    int result = inflate(zlib, Z_NO_FLUSH);
    self->between_members = result == Z_STREAM_END;
    if (self->between_members)
        result = inflateReset(zlib);
    if (result == Z_MEM_ERROR)
        die("out of memory");
    return result == Z_OK || result == Z_BUF_ERROR ||
           complain("%s: its gzip data is damaged", self->path);
}

/* The bytes that come before a fault are given first; the next call meets it again. */
static ptrdiff_t read_fresh(stream *self, void *bytes, size_t size)
{
    z_stream *zlib = &self->zlib;
    uInt room = size < INT32_MAX ? (uInt)size : INT32_MAX;
    zlib->next_out = bytes;
    zlib->avail_out = room;
    while (zlib->avail_out == room) {
        if (!zlib->avail_in && !read_chunk(self))
            return -1;
        bool last = !zlib->avail_in;
        bool unfinished = self->gzipped && !self->between_members;
        if ((!last || unfinished) && !unpack(self) && zlib->avail_out == room)
            return -1;
        if (last && zlib->avail_out == room) {
            self->ran_out = true;
            return unfinished && !complain("%s: its gzip data is cut off", self->path) ? -1 : 0;
        }
    }
    return (ptrdiff_t)(room - zlib->avail_out);
}

ptrdiff_t peek_stream(stream *file, const uint8_t **bytes)
{
    *bytes = file->peeked;
    ptrdiff_t got = 1;
    while (got > 0 && file->peeked_count < PEEK_SIZE) {
        got = read_fresh(file, file->peeked + file->peeked_count, PEEK_SIZE - file->peeked_count);
        file->peeked_count += got > 0 ? (size_t)got : 0;
    }
    file->ran_out = false;
    return file->peeked_count ? (ptrdiff_t)file->peeked_count : got;
}

ptrdiff_t read_stream(void *file, void *bytes, size_t size)
{
    stream *self = file;
    ptrdiff_t got = 0;
    if (self->given < self->peeked_count) {
        size_t left = self->peeked_count - (size_t)self->given;
        got = (ptrdiff_t)(size < left ? size : left);
        memcpy(bytes, self->peeked + self->given, (size_t)got);
    } else if (size) {
        got = read_fresh(self, bytes, size);
    }
    self->given += got > 0 ? (uint64_t)got : 0;
    return got;
}

uint64_t bytes_read(const stream *file)
{
    return file->given;
}

bool ran_out(const stream *file)
{
    return file->ran_out;
}
