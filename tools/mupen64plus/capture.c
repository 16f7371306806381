#define _POSIX_C_SOURCE 200809L
#include "capture.h"

#include "core.h"

#include <errno.h>
#include <halftexel/capture.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

static struct {
    htx_context *context;
    char *path;
    gzFile file;
    const char *fault; /* the first */
} capture;

static void note_fault(const char *cause)
{
    if (!capture.fault)
        capture.fault = cause;
}

static bool write_bytes(void *user, const void *bytes, size_t size)
{
    if (gzfwrite(bytes, 1, size, user) != size)
        note_fault(strerror(errno));
    return !capture.fault;
}

void capture_start(htx_context *context, const char *path)
{
    if (!*path)
        return;
    /* The setting outlives a run, so "x" keeps the next run from replacing the recording. */
    const char *suffix = strrchr(path, '.');
    capture.path = strdup(path);
    if (capture.path)
        capture.file = gzopen(path, suffix && strcasecmp(suffix, ".gz") == 0 ? "wbx1" : "wbxT");
    if (!capture.file) {
        say(M64MSG_ERROR, "Not recording to %s: %s", path, strerror(errno));
        capture_stop();
        return;
    }
    capture.context = context;
    htx_status status = htx_start_recording(context, &(htx_writer){write_bytes, capture.file});
    if (status != HTX_OK)
        note_fault(htx_status_text(status));
    capture_check();
}

void capture_check(void)
{
    if (capture.fault)
        capture_stop();
}

static void close_file(void)
{
    htx_status status = htx_stop_recording(capture.context);
    if (status != HTX_OK)
        note_fault(htx_status_text(status));
    if (gzclose(capture.file) != Z_OK)
        note_fault(strerror(errno));
    if (capture.fault) {
        say(M64MSG_ERROR, "Gave up recording to %s: %s", capture.path, capture.fault);
        (void)remove(capture.path);
    } else {
        say(M64MSG_INFO, "Recorded %s", capture.path);
    }
}

void capture_stop(void)
{
    if (capture.file)
        close_file();
    free(capture.path);
    memset(&capture, 0, sizeof capture);
}
