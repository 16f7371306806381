/* Captures as text: RDP commands in hex, and lines for memory and the like. docs/listing.md has the
 * forms. */
#ifndef CLI_LOG_LOG_H
#define CLI_LOG_LOG_H

#include "tools/cli/records.h"
#include "tools/cli/stream.h"

/* Whether a file that starts so is text. */
bool is_log(const uint8_t *start, size_t size);

typedef struct log_reader log_reader;

/* These complain on failure, with the line's number. Close the reader in any case. */
bool open_log(log_reader **log, stream *file, const char *path, bool quiet,
              htx_capture_header *header);
bool read_log_record(log_reader *log, htx_record *record); /* the last is HTX_RECORD_END */
void close_log(log_reader *log);

/* Gives `list --words` the lines that make it a whole capture. Records that are not `wanted` are
 * only kept in mind. */
typedef struct log_writer log_writer;

log_writer *open_log_writer(void);
void write_log_record(log_writer *log, const htx_record *record, uint32_t rdram_size, bool wanted);
void close_log_writer(log_writer *log);

#endif
