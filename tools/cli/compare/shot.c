#include "tools/cli/compare/shot.h"
#include "tools/cli/compare/memory.h"

#include <halftexel/inspect.h>
#include <stdlib.h>
#include <string.h>

static uint32_t read_coverage(const htx_desc *memory, const htx_image *image, uint32_t index)
{
    if (image->size == HTX_32BIT)
        return read_18_bits(memory, (image->address & ~3U) + 4 * index + 2) >> 7 & 7;
    return read_18_bits(memory, image->address + 2 * index) >> (image->format == HTX_RGBA ? 0 : 7) &
           7;
}

shot take_shot(replayer *drawer)
{
    return take_shot_in(drawer, drawn_memory(drawer, NULL));
}

shot take_shot_in(replayer *drawer, htx_context *drawn)
{
    htx_image image = frame_image(drawer);
    uint32_t count = image.width * image.height;
    uint32_t depth_address = 0;
    drawn_memory(drawer, &depth_address);
    const htx_desc *memory = htx_get_desc(drawn);

    shot taken = {.color = read_image(drawn, &image)};
    taken.bits = channel_bits(&image);
    if (image.size >= HTX_16BIT && !(drawer->choice.no_hidden && taken.bits == 5))
        taken.coverage = allocate(count * sizeof *taken.coverage);
    if (depth_address)
        taken.depth = allocate(count * sizeof *taken.depth);
    taken.other_bits = allocate(count * sizeof *taken.other_bits);
    for (uint32_t i = 0; i < count; i++) {
        if (image.size == HTX_32BIT) /* below the coverage */
            taken.other_bits[i] = read_18_bits(memory, (image.address & ~3U) + 4 * i + 2) >> 2 & 31;
        else if (taken.bits == 5 && !taken.coverage) /* its top bit */
            taken.other_bits[i] = read_18_bits(memory, image.address + 2 * i) >> 2 & 1;
        if (taken.coverage)
            taken.coverage[i] = read_coverage(memory, &image, i);
        if (taken.depth) {
            uint16_t stored = (uint16_t)(read_18_bits(memory, depth_address + 2 * i) >> 2);
            taken.depth[i] = htx_depth_value(stored);
            taken.other_bits[i] |= (stored & 3U) << 8; /* of the slope */
        }
    }
    return taken;
}

void free_shot(shot *taken)
{
    free(taken->color.pixels);
    free(taken->coverage);
    free(taken->depth);
    free(taken->other_bits);
    *taken = (shot){0};
}

static void set_pixel(picture *on, size_t index, uint32_t r, uint32_t g, uint32_t b)
{
    memcpy(on->pixels + 4 * index, (const uint8_t[]){(uint8_t)r, (uint8_t)g, (uint8_t)b, 255}, 4);
}

picture plane_picture(const shot *taken, const uint32_t *plane, bool stretch)
{
    picture grey = new_picture(taken->color.width, taken->color.height);
    size_t count = (size_t)grey.width * grey.height;
    uint32_t least = stretch ? UINT32_MAX : 0;
    uint32_t most = stretch ? 0 : 7;
    for (size_t i = 0; stretch && i < count; i++) {
        least = plane[i] < least ? plane[i] : least;
        most = plane[i] > most ? plane[i] : most;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t level = most > least ? (plane[i] - least) * 255 / (most - least) : 255;
        set_pixel(&grey, i, level, level, level);
    }
    return grey;
}

/* However a screenshot widened five bits to eight, they are its top five. */
static uint32_t value_at(const shot *side, unsigned bits, channel which, size_t index)
{
    if (which <= B)
        return (uint32_t)side->color.pixels[4 * index + which] >> (8 - bits);
    const uint32_t *planes[] = {side->coverage, side->depth, side->other_bits};
    const uint32_t *plane = planes[which - COVERAGE];
    return plane ? plane[index] : 0;
}

/* Zero if it is within the tolerance. */
static uint32_t error_at(const shot sides[2], const shot_difference *found, channel which,
                         size_t index)
{
    if (!found->channels[which].compared)
        return 0;
    uint32_t a = value_at(&sides[0], found->bits, which, index);
    uint32_t b = value_at(&sides[1], found->bits, which, index);
    uint32_t error = a > b ? a - b : b - a;
    return error > found->tolerance ? error : 0;
}

void note_error(channel_difference *sum, uint32_t x, uint32_t y, uint32_t error)
{
    if (!error)
        return;
    if (sum->pixels++ == 0) {
        sum->left = sum->right = x;
        sum->top = sum->bottom = y;
    }
    sum->top = y < sum->top ? y : sum->top;
    sum->left = x < sum->left ? x : sum->left;
    sum->right = x > sum->right ? x : sum->right;
    sum->bottom = y > sum->bottom ? y : sum->bottom;
    sum->largest = error > sum->largest ? error : sum->largest;
}

bool compare_shots(const shot sides[2], const char *const names[2], uint32_t tolerance,
                   shot_difference *found)
{
    const picture *a = &sides[0].color;
    const picture *b = &sides[1].color;
    if (a->width != b->width || a->height != b->height)
        return complain("the pictures differ in size: %s is %ux%u, and %s is %ux%u", names[0],
                        a->width, a->height, names[1], b->width, b->height);
    *found = (shot_difference){.bits = sides[sides[1].bits < sides[0].bits].bits,
                               .tolerance = tolerance};
    for (channel which = R; which <= B; which++)
        found->channels[which].compared = true;
    found->channels[COVERAGE].compared = !tolerance && sides[0].coverage && sides[1].coverage;
    found->channels[DEPTH].compared = !tolerance && sides[0].depth && sides[1].depth;
    found->channels[OTHER_BITS].compared = !tolerance && sides[0].other_bits &&
                                           sides[1].other_bits && sides[0].bits == sides[1].bits &&
                                           !sides[0].coverage == !sides[1].coverage &&
                                           !sides[0].depth == !sides[1].depth;

    for (uint32_t y = 0; y < a->height; y++) {
        for (uint32_t x = 0; x < a->width; x++) {
            bool differs = false;
            for (channel which = R; which < CHANNEL_COUNT; which++) {
                uint32_t error = error_at(sides, found, which, (size_t)y * a->width + x);
                note_error(&found->channels[which], x, y, error);
                differs |= error != 0;
            }
            if (differs && !found->any.pixels)
                found->first = (size_t)y * a->width + x;
            note_error(&found->any, x, y, differs);
        }
    }
    return true;
}

picture highlight(const shot sides[2], const shot_difference *found)
{
    picture marked = new_picture(sides->color.width, sides->color.height);
    for (size_t i = 0; i < (size_t)marked.width * marked.height; i++) {
        const uint8_t *color = sides->color.pixels + 4 * i;
        uint32_t grey = (uint32_t)(color[0] + 2 * color[1] + color[2]) / 10;
        if (error_at(sides, found, R, i) | error_at(sides, found, G, i) |
            error_at(sides, found, B, i))
            set_pixel(&marked, i, 255, 0, 255);
        else if (error_at(sides, found, COVERAGE, i) | error_at(sides, found, DEPTH, i) |
                 error_at(sides, found, OTHER_BITS, i))
            set_pixel(&marked, i, 0, 255, 255);
        else
            set_pixel(&marked, i, grey, grey, grey);
    }
    return marked;
}

typedef struct view {
    uint32_t x, y, zoom;
} view;

/* Where a window starts if it is to be centred on `middle`, within `size`. */
static uint32_t window_start(uint32_t middle, uint32_t window, uint32_t size)
{
    if (window >= size || middle < window / 2)
        return 0;
    return middle - window / 2 + window > size ? size - window : middle - window / 2;
}

/* On all of the differences if they fit at `least_zoom`, or else on the first. */
static view close_up(const picture *marked, const shot_difference *found, picture panel,
                     uint32_t least_zoom)
{
    const channel_difference *box = &found->any;
    enum { MOST_ZOOM = 32, MARGIN = 3 };
    uint32_t zoom = MOST_ZOOM;
    while (zoom >= least_zoom && ((box->right - box->left + MARGIN) * zoom > panel.width ||
                                  (box->bottom - box->top + MARGIN) * zoom > panel.height))
        zoom--;
    uint32_t x = (box->left + box->right) / 2;
    uint32_t y = (box->top + box->bottom) / 2;
    if (zoom < least_zoom) {
        zoom = least_zoom;
        x = (uint32_t)(found->first % marked->width);
        y = box->top;
    }
    return (view){window_start(x, panel.width / zoom, marked->width),
                  window_start(y, panel.height / zoom, marked->height), zoom};
}

picture draw_difference(const shot sides[2], const shot_difference *found)
{
    enum { GAP = 8, PANEL_SIDE = 640 };
    picture panels[3] = {sides[0].color, sides[1].color, highlight(sides, found)};
    uint32_t width = panels->width;
    uint32_t height = panels->height;
    uint32_t longer = width > height ? width : height;
    uint32_t zoom = longer < PANEL_SIDE ? PANEL_SIDE / longer : 1;
    picture panel = {zoom * width, zoom * height, NULL};
    view views[2] = {{0, 0, zoom}, close_up(&panels[2], found, panel, 4 * zoom)};
    uint32_t rows = found->any.pixels ? 2 : 1;

    picture sheet = new_picture(3 * (panel.width + GAP) - GAP, rows * (panel.height + GAP) - GAP);
    for (uint32_t y = 0; y < sheet.height; y++) {
        const view *seen = &views[y / (panel.height + GAP)];
        for (uint32_t x = 0; x < sheet.width; x++) {
            uint32_t across = x % (panel.width + GAP);
            uint32_t down = y % (panel.height + GAP);
            size_t from_x = seen->x + across / seen->zoom;
            size_t from_y = seen->y + down / seen->zoom;
            const uint8_t *color = (const uint8_t[]){255, 255, 255};
            if (across < panel.width && down < panel.height && from_x < width && from_y < height)
                color = panels[x / (panel.width + GAP)].pixels + 4 * (from_y * width + from_x);
            set_pixel(&sheet, (size_t)y * sheet.width + x, color[0], color[1], color[2]);
        }
    }
    free(panels[2].pixels);
    return sheet;
}
