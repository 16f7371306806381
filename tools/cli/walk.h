/* Going through a capture one RDP command at a time, knowing where each one came from. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "tools/cli/replayer.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>

typedef struct place {
    uint64_t frame;
    uint64_t number; /* among all of the capture's RDP commands, from 0 */
    uint32_t words[LONGEST_COMMAND];
    bool in_list;
    htx_list_entry entry;   /* that emitted it */
    uint32_t geometry_mode; /* of a 3D microcode, after that entry */
} place;

/* Set the callbacks that are wanted, and leave the rest zero. Each is called before its subject is
 * carried out on `guide`, and may set `stop`. To keep data of your own, put this first in a struct.
 */
typedef struct walker walker;
struct walker {
    void (*on_record)(walker *self, const htx_record *record); /* all but commands */
    void (*on_entry)(walker *self);
    void (*on_command)(walker *self);
    void (*on_pixel)(void *self, const htx_pixel *pixel); /* after, and only for this one: */
    int32_t x, y;
    bool skips_drawing;
    bool survives_lockups; /* goes on after a command that would hang the RDP; not with on_pixel */

    const input *in; /* during the walk */
    replayer guide;  /* to be closed */
    place now;
    uint64_t commands;
    bool stop;
};

/* Complains and returns false on failure. */
bool walk(walker *self, const char *path, const input_options *reading);

/* After a walk: dies if the capture has no such frame or command. Either may be ANY. */
void require_reached(const walker *self, const char *path, uint32_t frame, uint32_t command);

#endif
