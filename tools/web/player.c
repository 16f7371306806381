/* What index.html calls: it plays a capture that lies in memory, a frame at a time. */
#include <halftexel/capture.h>
#include <halftexel/video.h>
#include <stdlib.h>
#include <string.h>

/* Emscripten exports these, as it does all that is marked as used. */
#define FOR_PAGE __attribute__((used, visibility("default")))
FOR_PAGE uint8_t *room_for_capture(size_t size);
FOR_PAGE bool rewind_capture(void);
FOR_PAGE bool play_frame(void);
FOR_PAGE const uint8_t *picture_pixels(void);
FOR_PAGE uint32_t picture_width(void);
FOR_PAGE uint32_t picture_height(void);
FOR_PAGE bool picture_is_scanout(void);
FOR_PAGE const char *last_fault(void);

enum { SIDE_MAX = 1024 }; /* of a colour image */

static struct {
    uint8_t *bytes;
    size_t size, at;
    htx_reader *reader;
    htx_context *context;
    htx_player *player;
    bool ended;
    char fault[256];
} capture;

static struct {
    uint8_t pixels[SIDE_MAX * SIDE_MAX * 4];
    uint32_t width, height;
    bool is_scanout;
} picture;

static bool note_fault(const char *text)
{
    strncpy(capture.fault, text, sizeof capture.fault - 1);
    return false;
}

static ptrdiff_t read_bytes(void *user, void *to, size_t size)
{
    (void)user;
    size = size < capture.size - capture.at ? size : capture.size - capture.at;
    memcpy(to, capture.bytes + capture.at, size);
    capture.at += size;
    return (ptrdiff_t)size;
}

/* For the page to fill. NULL if there is no such room. */
uint8_t *room_for_capture(size_t size)
{
    free(capture.bytes);
    capture.bytes = malloc(size + 1);
    capture.size = capture.bytes ? size : 0;
    capture.fault[0] = 0;
    return capture.bytes;
}

bool rewind_capture(void)
{
    htx_destroy_player(capture.player);
    htx_destroy(capture.context);
    htx_destroy_reader(capture.reader);
    capture.player = NULL;
    capture.context = NULL;
    capture.at = 0;
    capture.ended = true;

    htx_capture_header header;
    capture.reader = htx_create_reader(read_bytes, NULL);
    if (!capture.reader)
        return note_fault(htx_status_text(HTX_ERR_NO_MEMORY));
    if (htx_read_header(capture.reader, &header) != HTX_OK)
        return note_fault(htx_reader_message(capture.reader));
    if (htx_create(&(htx_desc){.rdram_size = header.rdram_size}, &capture.context) == HTX_OK)
        capture.player = htx_create_player(capture.context);
    capture.ended = !capture.player;
    return capture.player || note_fault(htx_status_text(HTX_ERR_NO_MEMORY));
}

/* The television's picture if the capture has switched that on, and otherwise what was drawn. */
static void take_picture(void)
{
    htx_context *context = capture.context;
    picture.is_scanout = htx_get_vi_register(context, HTX_VI_CONTROL) & HTX_VI_16BIT;
    if (picture.is_scanout) {
        picture.width = HTX_PICTURE_WIDTH;
        picture.height = htx_picture_height(context);
        htx_scanout(context, picture.pixels, 4 * picture.width, sizeof picture.pixels);
        return;
    }
    htx_image image = htx_drawn_image(context);
    bool read = image.width <= SIDE_MAX && image.height <= SIDE_MAX &&
                htx_read_rgba8(context, &image, picture.pixels, 4 * image.width) == HTX_OK;
    picture.width = image.width;
    picture.height = read ? image.height : 0;
}

/* False if there is no further frame. A faulty command is noted, and the rest is still played. */
bool play_frame(void)
{
    bool drew = false;
    while (!capture.ended) {
        htx_record record;
        if (htx_read_record(capture.reader, &record) != HTX_OK) {
            capture.ended = true;
            return note_fault(htx_reader_message(capture.reader));
        }
        if (htx_play_record(capture.player, &record) != HTX_OK)
            note_fault(htx_message(capture.context));
        drew |= record.kind == HTX_RECORD_COMMAND || record.kind == HTX_RECORD_TASK ||
                record.kind == HTX_RECORD_OS_TASK;
        capture.ended = record.kind == HTX_RECORD_END;
        if (record.kind == HTX_RECORD_END_FRAME || (capture.ended && drew)) {
            take_picture();
            return true;
        }
    }
    return false;
}

const uint8_t *picture_pixels(void)
{
    return picture.pixels;
}

uint32_t picture_width(void)
{
    return picture.width;
}

uint32_t picture_height(void)
{
    return picture.height;
}

bool picture_is_scanout(void)
{
    return picture.is_scanout;
}

const char *last_fault(void)
{
    return capture.fault;
}
