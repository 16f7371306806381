#define _POSIX_C_SOURCE 200809L
#include "capture.h"

#include <errno.h>
#include <halftexel/capture.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

enum { NUMBER_MAX = 9999, NUMBER_ROOM = sizeof "-9999" };

/* For the whole game. */
static struct {
    htx_context *context;
    capture_settings chosen;
    char *name; /* as it was set; NULL if there is nothing to record */
    char *path; /* of the latest recording */
    int64_t field;
    bool screenshot_taken;
} plan;

static struct {
    gzFile file;
    int64_t fields;    /* that are safely in the file */
    const char *fault; /* the first */
} recording;

static void note_fault(const char *cause)
{
    if (!recording.fault)
        recording.fault = cause;
}

static bool write_bytes(void *user, const void *bytes, size_t size)
{
    if (gzfwrite(bytes, 1, size, user) != size)
        note_fault(strerror(errno));
    return !recording.fault;
}

/* The setting outlives a run, so "x" keeps the next run from replacing the recording. */
static gzFile create_file(void)
{
    const char *suffix = strrchr(plan.path, '.');
    return gzopen(plan.path, suffix && strcasecmp(suffix, ".gz") == 0 ? "wbx1" : "wbxT");
}

/* bug.rdp.gz becomes bug-1.rdp.gz, or the first such name that is free. */
static gzFile create_numbered_file(void)
{
    const char *base = plan.name;
    for (const char *at = base; *at; at++)
        base = *at == '/' || *at == '\\' ? at + 1 : base;
    const char *suffixes = base + strcspn(base, ".");

    gzFile file = NULL;
    errno = EEXIST;
    for (int number = 1; !file && errno == EEXIST && number <= NUMBER_MAX; number++) {
        (void)snprintf(plan.path, strlen(plan.name) + NUMBER_ROOM, "%.*s-%d%s",
                       (int)(suffixes - plan.name), plan.name, number, suffixes);
        file = create_file();
    }
    return file;
}

static void stop(void)
{
    htx_status status = htx_stop_recording(plan.context);
    if (status != HTX_OK)
        note_fault(htx_status_text(status));
    if (gzclose(recording.file) != Z_OK)
        note_fault(strerror(errno));

    long fields = (long)recording.fields;
    if (!recording.fault) {
        say(M64MSG_INFO, "Recorded %ld fields to %s", fields, plan.path);
    } else if (fields) {
        say(M64MSG_ERROR, "Gave up recording to %s: %s. It keeps the first %ld fields", plan.path,
            recording.fault, fields);
    } else {
        say(M64MSG_ERROR, "Gave up recording to %s: %s", plan.path, recording.fault);
        (void)remove(plan.path);
    }
    memset(&recording, 0, sizeof recording);
}

static void start(void)
{
    recording.file = plan.chosen.on_screenshot ? create_numbered_file() : create_file();
    if (!recording.file) {
        say(M64MSG_ERROR, "Not recording to %s: %s", plan.path, strerror(errno));
        return;
    }
    say(M64MSG_INFO, "Recording to %s from field %ld", plan.path, (long)plan.field);
    htx_status status =
        htx_start_sparse_recording(plan.context, &(htx_writer){write_bytes, recording.file});
    if (status != HTX_OK) {
        note_fault(htx_status_text(status));
        stop();
    }
}

static bool is_time_to_start(void)
{
    return plan.chosen.on_screenshot ? plan.screenshot_taken : plan.field == plan.chosen.start;
}

bool capture_open(htx_context *context, const capture_settings *chosen)
{
    if (!*chosen->name)
        return true;
    if (chosen->start < 0 || chosen->fields < 0) {
        say(M64MSG_ERROR, "CaptureStart and CaptureFields cannot be negative");
        return false;
    }
    plan.context = context;
    plan.chosen = *chosen;
    plan.name = strdup(chosen->name);
    plan.path = malloc(strlen(chosen->name) + NUMBER_ROOM);
    if (!plan.name || !plan.path) {
        say(M64MSG_ERROR, "Cannot record: %s", htx_status_text(HTX_ERR_NO_MEMORY));
        return false;
    }
    memcpy(plan.path, plan.name, strlen(plan.name) + 1);
    if (is_time_to_start())
        start();
    return true;
}

void capture_close(void)
{
    if (recording.file)
        stop();
    else if (plan.name && !plan.chosen.on_screenshot && plan.field < plan.chosen.start)
        say(M64MSG_WARNING,
            "Nothing was recorded: the game ended at field %ld, before CaptureStart",
            (long)plan.field);
    free(plan.name);
    free(plan.path);
    memset(&plan, 0, sizeof plan);
}

void capture_note_screenshot(void)
{
    plan.screenshot_taken = plan.chosen.on_screenshot;
}

/* Each field goes to the system whole, so that a full disk or a killed emulator leaves it there. */
static void keep_field(void)
{
    if (!recording.fault && gzflush(recording.file, Z_SYNC_FLUSH) != Z_OK)
        note_fault(strerror(errno));
    recording.fields += !recording.fault;
    if (recording.fault || recording.fields == plan.chosen.fields ||
        (plan.screenshot_taken && !plan.chosen.fields))
        stop();
}

void capture_end_field(void)
{
    if (!plan.name)
        return;
    plan.field++;
    if (recording.file)
        keep_field();
    else if (is_time_to_start())
        start();
    plan.screenshot_taken = false;
}
