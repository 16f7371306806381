#include "tools/cli/input.h"
#include "tools/cli/dump.h"

#include <stdlib.h>
#include <string.h>

/* A frame is read ahead only up to this size. */
enum { READ_AHEAD_MAX = 64 << 20 };

void swap_bytes(uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint8_t word[4] = {bytes[at + 3], bytes[at + 2], bytes[at + 1], bytes[at]};
        memcpy(bytes + at, word, sizeof word);
    }
}

static bool check(const input *in, htx_status status)
{
    if (status == HTX_ERR_FORMAT)
        complain("%s: %s", in->path, htx_reader_message(in->reader));
    return status == HTX_OK;
}

bool is_capture(const uint8_t *start, size_t size)
{
    return size >= 8 && memcmp(start, "RDPDUMP2", 8) == 0;
}

static bool open_capture_or_log(input *in)
{
    const uint8_t *start = NULL;
    ptrdiff_t size = peek_stream(in->stream, &start);
    if (size < 0)
        return false;
    if (size == 0)
        return complain("%s: it is empty, so not a capture", in->path);
    if (!is_capture(start, (size_t)size) && is_log(start, (size_t)size))
        return open_log(&in->log, in->stream, in->path, in->quiet, &in->header);
    if (!is_capture(start, (size_t)size))
        return complain("%s: not a capture or a text log (a raw dump of RDRAM needs --byte-order, "
                        "and --task, --list or --rdp)",
                        in->path);
    in->reader = htx_create_reader(read_stream, in->stream);
    if (!in->reader)
        die("out of memory");
    return check(in, htx_read_header(in->reader, &in->header));
}

bool open_input(input *in, const char *path, const input_options *options)
{
    *in = (input){.path = path, .keep_going = options->keep_going, .quiet = options->quiet};
    in->rsp = (htx_rsp_mode)options->rsp;
    in->stream = open_stream(path);
    if (!in->stream)
        return false;
    if (asks_for_dump(options) ? read_dump(in, options) : open_capture_or_log(in))
        return true;
    close_input(in);
    return false;
}

void close_input(input *in)
{
    htx_destroy_reader(in->reader);
    close_log(in->log);
    close_stream(in->stream);
    free_records(&in->ahead);
    free(in->fault);
    in->fault = NULL;
    in->reader = NULL;
    in->log = NULL;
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

/* Reading on also makes zlib look at its checksum. */
static bool ends_here(input *in)
{
    uint8_t byte = 0;
    ptrdiff_t more = bytes_read(in->stream) > htx_reader_position(in->reader)
                         ? 1
                         : read_stream(in->stream, &byte, 1);
    if (more > 0)
        complain("%s: more follows the end of the capture, at byte %" PRIu64
                 ": were two files joined?",
                 in->path, htx_reader_position(in->reader));
    return more == 0;
}

/* On failure it sets `fault`, and the record is the end. */
static void read_from_capture(input *in, htx_record *record)
{
    if (!check(in, htx_read_record(in->reader, record)) ||
        (record->kind == HTX_RECORD_END && !ends_here(in)))
        in->fault = format_text("%s", complaint());
}

/* An emulator that is killed leaves half a frame, so no frame but the first is handed out before
 * its end has been seen. */
static void read_frame_ahead(input *in)
{
    clear_records(&in->ahead);
    in->ahead_used = 0;
    htx_record record;
    do {
        read_from_capture(in, &record);
        add_record(&in->ahead, &record);
    } while (record.kind != HTX_RECORD_END_FRAME && record.kind != HTX_RECORD_END &&
             memory_held(&in->ahead) < READ_AHEAD_MAX);
    if (!in->fault || !ran_out(in->stream) || in->keep_going)
        return;

    if (!in->quiet)
        warn("warning: %s; using its %" PRIu64 " whole frame%s", in->fault, in->frames,
             plural(in->frames));
    free(in->fault);
    in->fault = NULL;
    in->cut_off = true;
    in->ahead_used = in->ahead.count - 1;
}

static void read_record(input *in, htx_record *record)
{
    *record = (htx_record){.kind = HTX_RECORD_END};
    if (in->reader && in->frames > in->frame)
        read_frame_ahead(in);
    if (in->ahead_used < in->ahead.count)
        *record = record_at(&in->ahead, in->ahead_used++);
    else if (in->reader)
        read_from_capture(in, record);
    else if (in->log && !read_log_record(in->log, record))
        fail_or_warn(in);
    if (record->kind == HTX_RECORD_END && in->fault) {
        complain("%s", in->fault);
        fail_or_warn(in);
    }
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
    in->frame_begun |= record->kind == HTX_RECORD_COMMAND || is_task(record->kind);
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
