/* The context: one of each layer, joined up. The layers themselves do not see it. */
#ifndef HTX_CONTEXT_H
#define HTX_CONTEXT_H

#include "lib/f3d/f3d.h"
#include "lib/rdp/rdp.h"
#include "lib/s2dex/s2dex.h"
#include "lib/vi/vi.h"

#include <halftexel/capture.h>

/* What a context tells its recorder, which lies above it in lib/capture. */
typedef struct htx_listener {
    void (*on_state)(htx_context *context); /* after a reset or the loading of a state */
    void (*on_name)(htx_context *context, uint32_t text, const char *name);
    void (*on_task)(htx_context *context, const htx_record *task); /* before a fresh one runs */
    void (*on_task_end)(htx_context *context, htx_status status);
    void (*on_scanout)(htx_context *context, htx_extent shown);
    htx_status (*on_destroy)(htx_context *context);
} htx_listener;

#define NOTIFY(context, event, ...)                                                                \
    ((context)->listener ? (void)(context)->listener->event(__VA_ARGS__) : (void)0)

struct htx_context {
    htx_error error;
    htx_desc desc;
    void *own_rdram, *own_hidden; /* to be freed */
    htx_rdp rdp;
    struct htx_scale *scale; /* NULL at scale 1 */
    htx_gbi gbi;
    htx_s2dex s2dex;
    htx_f3d_kept f3d;
    htx_rsp_mode rsp_mode;
    uint64_t hle_tasks, interpreted_tasks;
    htx_vi vi;
    const htx_listener *listener; /* these two are NULL unless it is being recorded */
    struct htx_recorder *recorder;
};

_Static_assert(offsetof(htx_context, error) == 0, "htx_error_of() counts on it");

/* task.c: joins the microcodes up, and puts them at the start of an S2DEX2 task. */
void htx_reset_microcodes(htx_context *context);

void htx_video_archive(htx_context *context, htx_archive *archive, bool commit);

#endif
