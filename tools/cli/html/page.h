/* One self-contained HTML page. It holds a command's JSON items, which its script lays out. */
#ifndef CLI_HTML_PAGE_H
#define CLI_HTML_PAGE_H

#include "tools/cli/compare/shot.h"
#include "tools/cli/setters.h"

typedef struct page page;

/* `kind` names the script that lays it out: "frame", "diff" or "verify". These die on failure. */
page *open_page(const char *path, const char *kind, const char *title);
void close_page(page *self);

/* Between these, items go to the page. So must those of all the functions below. */
void enter_page(page *self);
void leave_page(page *self);

/* False once the page is as large as a browser opens with ease. */
bool has_room_for_pictures(const page *self);

void put_base64(const char *name, const byte_list *bytes);

/* An item with both pictures and their difference. */
void report_shots(const shot sides[2], const shot_difference *found);

/* An item with the setters and textures that a primitive uses; and before it, one for each of
 * those that the page does not have yet. */
void report_draw_state(page *self, const setters *state, const htx_context *context,
                       const place *draw);

#endif
