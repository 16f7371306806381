/* Captures: reading, playing, writing and recording them. halftexel-capture(5) has the format.
 *
 * All of it streams through the caller's functions, in memory that does not grow with the capture.
 */
#ifndef HALFTEXEL_CAPTURE_H
#define HALFTEXEL_CAPTURE_H

#include <halftexel/task.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum htx_record_kind {
    HTX_RECORD_STAGE_RDRAM = 1, /* offset, bytes, size: little-endian 32-bit words */
    HTX_RECORD_COMMAND = 2,     /* words: one whole RDP command */
    HTX_RECORD_VI_REGISTER = 3, /* index, value */
    HTX_RECORD_END_FRAME = 4,
    HTX_RECORD_FULL_SYNC = 5, /* words, when read: the SyncFull command */
    HTX_RECORD_END = 6,
    HTX_RECORD_FLUSH_RDRAM = 7,  /* all of RDRAM becomes the staged image */
    HTX_RECORD_STAGE_HIDDEN = 8, /* offset, bytes, size */
    HTX_RECORD_FLUSH_HIDDEN = 9,
    HTX_RECORD_TASK = 0x100,           /* generation, address: an S2DEX list */
    HTX_RECORD_OS_TASK = 0x101,        /* os_task */
    HTX_RECORD_MICROCODE_NAME = 0x102, /* address, name: see htx_name_microcode() */
    HTX_RECORD_STATE = 0x10000 /* bytes, size: a saved state, in a form that other players skip */
} htx_record_kind;

typedef struct htx_record {
    htx_record_kind kind;
    uint32_t offset;
    const uint8_t *bytes;
    size_t size;
    const uint32_t *words;
    uint32_t index, value;
    htx_generation generation;
    uint32_t address;
    uint32_t os_task[HTX_TASK_WORDS];
    char name[HTX_MICROCODE_NAME_SIZE]; /* empty to take a name back */
} htx_record;

typedef struct htx_capture_header {
    uint32_t rdram_size;  /* 4 or 8 MiB */
    uint32_t hidden_size; /* 4 MiB, or half of rdram_size */
} htx_capture_header;

/* --- Reading --- */

/* Returns how many bytes it gave, up to `size`: 0 at the end of the data, and -1 on failure. */
typedef ptrdiff_t htx_read_function(void *user, void *bytes, size_t size);

typedef struct htx_reader htx_reader;

/* NULL if memory ran out. */
HTX_API htx_reader *htx_create_reader(htx_read_function *read, void *user);
HTX_API void htx_destroy_reader(htx_reader *reader);

/* Read the header once, then records up to HTX_RECORD_END. A long staging record comes as several.
 * A record's pointers last until the next call. Errors are HTX_ERR_FORMAT and HTX_ERR_IO, and are
 * final. */
HTX_API htx_status htx_read_header(htx_reader *reader, htx_capture_header *header);
HTX_API htx_status htx_read_record(htx_reader *reader, htx_record *record);

/* The bytes of the capture that the header and records so far took up. */
HTX_API uint64_t htx_reader_position(const htx_reader *reader);

/* One line on the failure, with its place in the capture. */
HTX_API const char *htx_reader_message(const htx_reader *reader);

/* --- Playing --- */

typedef struct htx_player htx_player;

/* A player holds the staged memory for one context, which has the header's RDRAM size and must
 * outlive it. NULL if memory ran out.
 *
 * A flush copies only the pages that were staged or drawn to since the last one. So between
 * records, the context's memory may be read and drawn to, but not changed in any other way. */
HTX_API htx_player *htx_create_player(htx_context *context);
HTX_API void htx_destroy_player(htx_player *player);

/* The status is that of the call that the record stands for, and htx_message() has the text. The
 * end of a frame or of the capture waits for drawing to finish. */
HTX_API htx_status htx_play_record(htx_player *player, const htx_record *record);

/* Returns to the start of a capture: resets the context, and clears its memory and the staged. */
HTX_API void htx_restart_player(htx_player *player);

/* --- Writing --- */

typedef struct htx_writer {
    bool (*write)(void *user, const void *bytes, size_t size); /* false on failure */
    void *user;
} htx_writer;

/* Write the header once, then records up to HTX_RECORD_END. A SyncFull command is written as
 * HTX_RECORD_FULL_SYNC. HTX_ERR_ARGUMENT for what the format cannot hold, or HTX_ERR_IO. */
HTX_API htx_status htx_write_header(const htx_writer *writer, const htx_capture_header *header);
HTX_API htx_status htx_write_record(const htx_writer *writer, const htx_record *record);

/* --- Recording --- */

/* From now on, writes all that the context does as a capture that replays to the same memory: RDP
 * words, tasks, direct calls, resets, loaded states, VI registers and whatever else changes memory.
 * It may start at any point. Recording takes three times RDRAM's size and up to 16 MiB more, and
 * draws no faster than one thread.
 *
 * The writer is copied, and is used until htx_stop_recording() or htx_destroy(). If it fails,
 * drawing goes on, and the next two functions give the error. */
HTX_API htx_status htx_start_recording(htx_context *context, const htx_writer *writer);

/* The same, but the capture holds only the memory that its tasks, commands and scanouts touch. So
 * it replays to the same pictures, and has none of the rest of a game. */
HTX_API htx_status htx_start_sparse_recording(htx_context *context, const htx_writer *writer);

/* Ends a frame of the capture. htx_scanout() does this itself. */
HTX_API htx_status htx_record_frame(htx_context *context);

/* Ends the capture. This and htx_record_frame() do nothing if there is no recording. */
HTX_API htx_status htx_stop_recording(htx_context *context);

typedef struct htx_extent {
    uint32_t address, size; /* multiples of 8, within HTX_RDRAM_MAX */
} htx_extent;

typedef struct htx_reach {
    bool loads, draws; /* whether the command is a load, or a primitive */
    size_t count;
    htx_extent extents[2]; /* hold all that it can read or write, and a little more */
} htx_reach;

/* The memory that this RDP command would touch if it were run next. */
HTX_API htx_reach htx_command_reach(const htx_context *context, const uint32_t *words);

#ifdef __cplusplus
}
#endif
#endif
