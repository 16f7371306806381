#include "tools/cli/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

void require_file(const char *path)
{
    struct stat kind;
    if (strcmp(path, "-") == 0 || (stat(path, &kind) == 0 && S_ISFIFO(kind.st_mode)))
        die("%s: this command reads its input more than once, so it needs a file", path);
}

void swap_bytes(uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint8_t word[4] = {bytes[at + 3], bytes[at + 2], bytes[at + 1], bytes[at]};
        memcpy(bytes + at, word, sizeof word);
    }
}

/* gzread() gives no error for a stream that is cut off: only gzerror() tells. */
static ptrdiff_t read_bytes(void *user, void *bytes, size_t size)
{
    input *in = user;
    int got = gzread(in->stream, bytes, (unsigned)size);
    int error = Z_OK;
    gzerror(in->stream, &error);
    if (got > 0 || error == Z_OK)
        return got;
    if (error == Z_ERRNO || error == Z_MEM_ERROR)
        complain("%s: %s", in->path, strerror(error == Z_ERRNO ? errno : ENOMEM));
    else
        complain("%s: its gzip data is %s", in->path, error == Z_BUF_ERROR ? "cut off" : "damaged");
    return -1;
}

static bool check(const input *in, htx_status status)
{
    if (status == HTX_ERR_FORMAT)
        complain("%s: %s", in->path, htx_reader_message(in->reader));
    return status == HTX_OK;
}

static bool open_capture(input *in)
{
    in->reader = htx_create_reader(read_bytes, in);
    if (!in->reader)
        die("out of memory");
    htx_status status = htx_read_header(in->reader, &in->header);
    if (check(in, status))
        return true;
    bool foreign = strstr(htx_reader_message(in->reader), "not a capture") != NULL;
    return foreign && complain("%s (a raw dump of RDRAM needs --list)", complaint());
}

static bool open_raw(input *in, const input_options *options)
{
    static const char *const orders[] = {"big", "little"};
    if (!options->list || !options->generation || !options->byte_order)
        die("a raw dump of RDRAM needs all of --list, --generation and --byte-order");
    in->big_endian = parse_choice("--byte-order", options->byte_order, orders, COUNT(orders)) == 0;
    in->raw[1].kind = HTX_RECORD_FLUSH_RDRAM;
    in->raw[2] = (htx_record){
        .kind = HTX_RECORD_TASK,
        .generation = parse_number("--generation", options->generation, HTX_S2DEX1, HTX_S2DEX2),
        .address = parse_number("--list", options->list, 0, UINT32_MAX)};

    uint8_t *bytes = allocate(HTX_RDRAM_MAX + 1);
    htx_record *stage = &in->raw[0];
    *stage = (htx_record){.kind = HTX_RECORD_STAGE_RDRAM, .bytes = bytes};
    for (ptrdiff_t got = 1; got && stage->size <= HTX_RDRAM_MAX; stage->size += (size_t)got)
        if ((got = read_bytes(in, bytes + stage->size, HTX_RDRAM_MAX + 1 - stage->size)) < 0)
            return false;
    if (memcmp(bytes, "RDPDUMP2", 8) == 0)
        return complain("%s: this is a capture, and --list is for a raw dump of RDRAM", in->path);
    if (stage->size == 0 || stage->size > HTX_RDRAM_MAX || stage->size % 4)
        return complain("%s: a dump of RDRAM is whole 32-bit words, up to 8 MiB", in->path);
    if (in->big_endian)
        swap_bytes(bytes, stage->size);
    bool small = stage->size == HTX_RDRAM_MAX / 2;
    in->header = (htx_capture_header){small ? HTX_RDRAM_MAX / 2 : HTX_RDRAM_MAX, HTX_RDRAM_MAX / 2};
    return true;
}

bool open_input(input *in, const char *path, const input_options *options)
{
    *in = (input){.path = path, .keep_going = options->keep_going, .quiet = options->quiet};
    in->stream = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!in->stream)
        return complain("%s: %s", path, strerror(errno));
    gzbuffer(in->stream, 1 << 15);
    bool raw = options->list || options->generation || options->byte_order;
    if (raw ? open_raw(in, options) : open_capture(in))
        return true;
    close_input(in);
    return false;
}

void close_input(input *in)
{
    htx_destroy_reader(in->reader);
    free((void *)in->raw[0].bytes);
    gzclose(in->stream);
    in->reader = NULL;
    in->raw[0].bytes = NULL;
    in->stream = NULL;
}

static void fail_or_warn(input *in)
{
    if (!in->keep_going)
        in->failed = true;
    else if (!in->quiet)
        warn("warning: %s", complaint());
}

bool survive(input *in, bool succeeded)
{
    if (!succeeded) {
        complain("%s: frame %llu: %s", in->path, (unsigned long long)in->frame, complaint());
        fail_or_warn(in);
    }
    return !in->failed;
}

static void read_record(input *in, htx_record *record)
{
    *record = (htx_record){.kind = HTX_RECORD_END};
    if (!in->reader) {
        if (in->raw_used < COUNT(in->raw))
            *record = in->raw[in->raw_used++];
        return;
    }
    uint8_t after_end = 0; /* reading on makes zlib look at its checksum */
    if (!check(in, htx_read_record(in->reader, record)) ||
        (record->kind == HTX_RECORD_END && read_bytes(in, &after_end, 1) < 0))
        fail_or_warn(in);
}

bool next_record(input *in, htx_record *record)
{
    if (in->ended || in->failed)
        return false;
    read_record(in, record);
    if (record->kind == HTX_RECORD_END) {
        in->ended = true;
        if (in->failed || (in->frames && !in->frame_begun))
            return false;
        record->kind = HTX_RECORD_END_FRAME;
    }
    in->frame = in->frames;
    in->frame_begun |= record->kind == HTX_RECORD_COMMAND || record->kind == HTX_RECORD_TASK;
    if (record->kind == HTX_RECORD_END_FRAME) {
        in->frames++;
        in->frame_begun = false;
        if (!in->quiet)
            progress("%s: frame %llu", in->path, (unsigned long long)in->frame);
    }
    return true;
}

bool has_frame(const input *in, uint32_t frame)
{
    return frame == ANY || frame <= in->frame ||
           complain("%s: there is no frame %u; the last is %" PRIu64, in->path, frame, in->frame);
}
