/* A file as a stream of records: a capture, a text log or a raw dump of RDRAM, gzipped or not. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "tools/cli/log/log.h"

/* As given on the command line. */
typedef struct input_options {
    const char *byte_order, *task, *list, *rdp, *microcode, *generation; /* for a raw dump */
    uint32_t rsp;                                                        /* an htx_rsp_mode */
    bool keep_going;
    bool quiet; /* the file was read before, so give no warnings or progress */
} input_options;

/* clang-format off */
#define RSP_OPTION(to) \
    {"rsp", "auto|interpret", "interpret: run every task on the microcode that the file holds", \
     .choice = &(to)->rsp}
#define INPUT_OPTIONS(to) \
    RSP_OPTION(to), \
    {"keep-going", NULL, "warn and go on after a bad command or a cut-off capture", \
     .flag = &(to)->keep_going}, \
    {"byte-order", "ORDER", "the file is a raw dump of RDRAM: big, or little (32-bit words)", \
     .text = &(to)->byte_order}, \
    {"task", "ADDRESS", "run the dump's OSTask", .text = &(to)->task}, \
    {"rdp", "START:END", "or these RDP commands in it", .text = &(to)->rdp}, \
    {"list", "ADDRESS", "or its display list", .text = &(to)->list}, \
    {"microcode", "NAME", "the build for that list or task, such as F3DEX2-2.08", \
     .text = &(to)->microcode}, \
    {"generation", "1|2", "or that list is for S2DEX 1.07 or 2.08", .text = &(to)->generation}
#define FRAME_OPTION(to, help) {"frame", "N", help, .number = (to), .most = ANY - 1}
#define COMMAND_OPTION(to, help) {"command", "N", help, .number = (to), .most = ANY - 1}
/* clang-format on */

/* Frames and commands are numbered from 0. This stands for no particular one. */
#define ANY UINT32_MAX

enum { LONGEST_COMMAND = 44 /* words */ };

typedef struct input {
    const char *path;
    htx_capture_header header;
    bool big_endian, keep_going, quiet;
    uint64_t frame;  /* of the last record, from 0 */
    uint64_t frames; /* that have ended */
    htx_rsp_mode rsp;
    bool failed;
    bool cut_off; /* in a frame that was therefore left out */

    stream *stream;
    htx_reader *reader; /* of a capture */
    log_reader *log;    /* of a text log. A dump has neither: all of its records are ahead */
    record_list ahead;
    size_t ahead_used;
    char *fault; /* of the file, to be told when the records before it have been given */
    bool frame_begun, ended;
} input;

/* "-" is stdin. Complains and returns false on failure, and then needs no closing. */
bool open_input(input *in, const char *path, const input_options *options);
void close_input(input *in);

/* False at the end, or with `failed` set and a complaint. Every capture ends with the end of a
 * frame, and has at least one. */
bool next_record(input *in, htx_record *record);

/* For a step on the last record: a failure is a warning with --keep-going, or else sets `failed`.
 * Either way the complaint gets the file's name and the frame. Returns !failed. */
bool survive(input *in, bool succeeded);

/* Once reading has stopped: complains and returns false if it ended before this frame. */
bool has_frame(const input *in, uint32_t frame);

bool is_capture(const uint8_t *start, size_t size);

/* Reverses the bytes of each 32-bit word. */
void swap_bytes(uint8_t *bytes, size_t size);

#endif
