/* The page for one frame: what list reports, and what each primitive does to the picture. */
#ifndef CLI_HTML_FRAME_H
#define CLI_HTML_FRAME_H

#include "tools/cli/walk.h"

typedef struct frame_page frame_page;

/* Until it is closed, all items go to the page's listing, which the browser unpacks piece by piece.
 * If *frame is ANY, it becomes the last that draws. Dies on failure. */
frame_page *open_frame_page(const char *html, const char *path, const input_options *reading,
                            uint32_t *frame);
void close_frame_page(frame_page *self);

/* Items between these stay out of the listing, so that the page has them from the start. */
void begin_unpacked(frame_page *self);
void end_unpacked(frame_page *self);

/* Call these first in a walker's callbacks, from the start of the capture. Its guide must draw. */
void show_record(frame_page *self, walker *walking);
void show_command(frame_page *self, walker *walking);

#endif
