/* The picture that a capture gives, and what in it is the capture's own.
 *
 * An emulator's dump flushes the emulator's pixels after each list and before each frame ends. A
 * comparison must not pass on those unawares; but they are also what the dump should have drawn. */
#ifndef CLI_COMPARE_FRAMES_H
#define CLI_COMPARE_FRAMES_H

#include "tools/cli/compare/shot.h"

typedef struct frame_request {
    const char *path;
    input_options reading;
    uint32_t frame; /* or ANY, for the last */
    bool vi;
} frame_request;

/* These complain and return false if the capture is bad. */

/* Plays up to the end of the frame, and takes its picture. */
bool play_for_shot(replayer *drawer, const renderer_choice *choice, const frame_request *asked,
                   shot *taken);

/* How many pixels of that picture depend on pixels that the capture supplied. */
bool count_supplied(const frame_request *asked, uint64_t *count);

typedef struct recorded_check {
    uint32_t tolerance;
    uint64_t checked; /* how many pictures; 0 if the capture records none */
    uint64_t frame;   /* of the last */
    shot shots[2];    /* what it recorded, and what was drawn; to be freed */
    shot_difference found;
} recorded_check;

/* Compares what the renderer draws with what the capture then flushes over it in the same frame.
 * It stops at the first difference. Set `tolerance`, and leave the rest zero. */
bool check_recorded(replayer *drawer, const renderer_choice *choice, const frame_request *asked,
                    recorded_check *check);

#endif
