/* Drawing on several threads.
 *
 * The calling thread draws alone until it has met enough work to be worth sharing. It then copies
 * its registers and TMEM to the others, and passes on each command as it runs it. Every thread
 * draws its own bands of scanlines, and none waits for another.
 *
 * That is sound while a scanline of the images belongs to one thread and nothing else reads them.
 * Whatever would break this ends the sharing: other images, a load from these, a primitive whose
 * pixels depend on each other, fill and copy (too quick to share), and a full sync. */
#include "lib/rdp/crew.h"
#include "lib/rdp/decode.h"
#include "lib/rdp/queue.h"

#include <stdlib.h>

/* Work is counted in the pixels of a rectangle. */
enum {
    WORK_PER_PRIMITIVE = 256,
    WORK_PER_LOAD_STEP = 3,
    WORK_TO_START_LEAST = 8192,
    WORK_TO_START_MOST = 200000,
    WORK_PER_PUBLISH = 24000 /* each one moves a cache line between the cores */
};

enum { MESSAGE_BEGIN, MESSAGE_REGISTER, MESSAGE_LOAD, MESSAGE_TMEM, MESSAGE_PRIMITIVE };

/* A command is smaller than what it is set up to, and moving bytes between cores costs more than
 * setting it up again. */
typedef struct primitive_message {
    uint32_t primitives; /* as the state counts them */
    uint32_t words[];
} primitive_message;

enum { NO_ROW = -1 };

/* The memory that shared primitives may touch. */
typedef struct footprint {
    htx_range color, depth;
    uint32_t shape; /* the width and the pixel size */
} footprint;

typedef struct htx_crew {
    htx_queue *queue;
    const htx_backend_ops *backend;
    unsigned size;
    htx_unit *units[HTX_THREADS_MAX]; /* the first is the calling thread's */

    footprint shared;

    uint32_t unpublished_work;
} htx_crew;

static void prefetch_range(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        prefetch_to_write(bytes + at);
}

/* The caller's core has just cleared the images. Taking a line from it is slow, but many can be on
 * their way at once. */
static void fetch_own_bands(const htx_unit *unit, htx_range image, uint32_t row_bytes)
{
    uint32_t band = row_bytes << BAND_ROWS_LOG2;
    for (uint32_t at = image.start + band * unit->share; at < image.end;
         at += band * unit->shares) {
        size_t size = image.end - at < band ? image.end - at : band;
        prefetch_range(unit->memory.rdram + at, size);
        prefetch_range(unit->memory.hidden + at / 2, size / 2);
    }
}

static void draw_posted(const htx_crew *crew, htx_unit *unit, const primitive_message *message)
{
    htx_primitive primitive;
    unit->state.primitives = message->primitives;
    htx_set_up_primitive(&unit->state, message->words, &primitive);
    unit->state.primitives++;
    crew->backend->draw(unit, &primitive);
}

static void handle(void *user, unsigned reader, uint32_t kind, const void *bytes)
{
    const htx_crew *crew = user;
    htx_unit *unit = crew->units[reader];
    htx_load load = {.source = &unit->memory};
    switch (kind) {
    case MESSAGE_REGISTER: htx_set_register(unit, bytes); break;
    case MESSAGE_PRIMITIVE: draw_posted(crew, unit, bytes); break;
    case MESSAGE_BEGIN: {
        const footprint *images = bytes;
        const htx_image *image = &unit->state.color_image;
        fetch_own_bands(unit, images->color, image->width * bytes_per_pixel(image));
        fetch_own_bands(unit, images->depth, image->width * 2);
        break;
    }
    case MESSAGE_LOAD:
        htx_set_up_load(&unit->state, bytes, &load);
        crew->backend->load(unit, &load);
        break;
    default:
        memcpy(unit->tmem, bytes, sizeof unit->tmem);
        unit->changed |= CHANGED_TMEM;
        break;
    }
}

htx_status htx_crew_start(htx_rdp *rdp, unsigned threads)
{
    htx_crew *crew = rdp->crew = calloc(1, sizeof *crew);
    if (!crew)
        return HTX_ERR_NO_MEMORY;
    crew->backend = rdp->backend;
    crew->units[0] = rdp->unit;
    for (crew->size = 1; crew->size < threads; crew->size++) {
        htx_unit *unit = crew->units[crew->size] = htx_new_unit(rdp);
        if (!unit)
            return HTX_ERR_NO_MEMORY;
        unit->share = crew->size - 1;
        unit->shares = threads;
    }
    return htx_queue_start(threads - 1, handle, crew, &crew->queue);
}

void htx_crew_stop(htx_rdp *rdp)
{
    htx_crew *crew = rdp->crew;
    if (!crew)
        return;
    htx_rdp_finish(rdp);
    if (crew->queue)
        htx_queue_stop(crew->queue);
    for (unsigned i = 1; i < crew->size; i++)
        free(crew->units[i]);
    free(crew);
}

static void post(htx_crew *crew, uint32_t kind, const void *bytes, size_t size)
{
    memcpy(htx_queue_add(crew->queue, kind, size), bytes, size);
}

static bool overlap(htx_range a, htx_range b)
{
    return a.start < b.end && b.start < a.end;
}

/* An empty range is inside any. */
static bool begins_alike_and_holds(htx_range outer, htx_range inner)
{
    return inner.start == inner.end || (inner.start == outer.start && inner.end <= outer.end);
}

static footprint footprint_of(const htx_state *state)
{
    const htx_image *image = &state->color_image;
    int32_t rows = (state->scissor.bottom_10_2 + 3) >> 2;
    footprint result = {.color = {pixel_address(image, 0, 0), pixel_address(image, 0, rows)},
                        .shape = image->width << 2 | image->size};
    if (has_render(state, HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE))
        result.depth = (htx_range){depth_address(state, 0, 0), depth_address(state, 0, rows)};
    return result;
}

static bool holds(const footprint *outer, const footprint *inner)
{
    return outer->shape == inner->shape && begins_alike_and_holds(outer->color, inner->color) &&
           begins_alike_and_holds(outer->depth, inner->depth);
}

static void begin_sharing(htx_rdp *rdp, const footprint *images)
{
    htx_crew *crew = rdp->crew;
    htx_unit *own = rdp->unit;
    for (unsigned i = 1; i < crew->size; i++) {
        htx_unit *unit = crew->units[i];
        memcpy(unit->tmem, own->tmem, sizeof unit->tmem);
        unit->state = own->state;
        unit->leftovers = own->leftovers;
        unit->changed = CHANGED_ALL;
        unit->leftover_row = NO_ROW;
    }
    own->leftover_row = NO_ROW;
    /* The last share is never the largest, and this thread has the commands to run as well. */
    own->share = crew->size - 1;
    own->shares = crew->size;
    post(crew, MESSAGE_BEGIN, images, sizeof *images);
    crew->shared = *images;
    crew->unpublished_work = WORK_PER_PUBLISH;
    rdp->sharing = true;

    rdp->in_flight = images->color;
    if (images->depth.end > rdp->in_flight.end)
        rdp->in_flight.end = images->depth.end;
    if (images->depth.end && images->depth.start < rdp->in_flight.start)
        rdp->in_flight.start = images->depth.start;
}

/* The count of primitives can wrap, so they are compared by their age. */
static bool left_later(const htx_unit *a, const htx_unit *b, uint32_t now)
{
    if (a->leftover_row == NO_ROW || b->leftover_row == NO_ROW ||
        a->leftover_primitive == b->leftover_primitive)
        return a->leftover_row > b->leftover_row;
    return now - a->leftover_primitive < now - b->leftover_primitive;
}

void htx_rdp_finish(htx_rdp *rdp)
{
    if (rdp->work) {
        uint64_t faded = rdp->recent_work - rdp->recent_work / 4;
        rdp->recent_work = rdp->work > faded ? rdp->work : faded;
        rdp->work = 0;
    }
    if (!rdp->sharing)
        return;
    htx_crew *crew = rdp->crew;
    htx_queue_drain(crew->queue);

    htx_unit *own = rdp->unit;
    const htx_unit *latest = own;
    for (unsigned i = 1; i < crew->size; i++) {
        htx_unit *unit = crew->units[i];
        own->stats.pixels += unit->stats.pixels;
        unit->stats.pixels = 0;
        if (left_later(unit, latest, own->state.primitives))
            latest = unit;
    }
    own->leftovers = latest->leftovers;
    if (latest->leftover_unread)
        htx_ref_read_leftovers(own, &latest->leftover_site);
    own->leftover_unread = false;
    own->shares = 1;
    rdp->sharing = false;
    rdp->in_flight = (htx_range){0, 0};
}

/* Whether the images are in RDRAM and each of their bytes is on one scanline only. */
static bool keeps_rows_apart(const htx_rdp *rdp, const footprint *images)
{
    bool same =
        images->color.start == images->depth.start && images->color.end == images->depth.end;
    return images->color.end <= rdp->memory.size && images->depth.end <= rdp->memory.size &&
           (same || !overlap(images->color, images->depth));
}

/* A triangle's pixel takes twice as long, and twice again with depth. */
static uint32_t work_of(const htx_state *state, const htx_primitive *primitive, uint32_t clocks)
{
    return (clocks << !primitive->rectangle << has_render(state, HTX_RENDER_DEPTH_COMPARE)) +
           WORK_PER_PRIMITIVE;
}

/* Starting costs about as much as moving the image to the other cores. That pays if as much work
 * again follows, which is likely when it lately did. */
static uint64_t work_to_start(const htx_rdp *rdp)
{
    footprint images = footprint_of(&rdp->unit->state);
    uint32_t bytes = images.color.end - images.color.start;
    uint64_t work =
        (uint32_t)min32(WORK_TO_START_LEAST + (int32_t)(bytes + bytes / 4), WORK_TO_START_MOST);
    return rdp->recent_work > 2 * work ? work / 16 : work;
}

void htx_crew_draw(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                   uint32_t clocks)
{
    htx_crew *crew = rdp->crew;
    htx_unit *own = rdp->unit;
    uint32_t work = work_of(&own->state, primitive, clocks);
    rdp->work += work;
    if (!rdp->sharing && rdp->work < work_to_start(rdp)) {
        crew->backend->draw(own, primitive);
        return;
    }

    footprint images = footprint_of(&own->state);
    bool shareable = crew->backend->can_share(own, primitive);
    if (!shareable || !rdp->sharing || !holds(&crew->shared, &images)) {
        if (rdp->sharing || !shareable)
            htx_rdp_finish(rdp);
        if (!shareable || !keeps_rows_apart(rdp, &images)) {
            crew->backend->draw(own, primitive);
            return;
        }
        begin_sharing(rdp, &images);
    }

    uint32_t first_band = (uint32_t)primitive->top_y >> (BAND_ROWS_LOG2 + 2);
    bool one_band = first_band == (uint32_t)(primitive->end_y - 1) >> (BAND_ROWS_LOG2 + 2);
    bool starts_here = first_band % crew->size == own->share;
    if (!one_band || !starts_here) {
        size_t size = command_length(words[0]) * sizeof *words;
        primitive_message *message =
            htx_queue_add(crew->queue, MESSAGE_PRIMITIVE, sizeof *message + size);
        message->primitives = own->state.primitives - 1;
        memcpy(message->words, words, size);
        crew->unpublished_work += work;
    }
    if (crew->unpublished_work >= WORK_PER_PUBLISH) {
        crew->unpublished_work = 0;
        htx_queue_publish(crew->queue);
    }
    if (!one_band || starts_here)
        crew->backend->draw(own, primitive);
}

void htx_crew_set_register(htx_crew *crew, const uint32_t *words)
{
    post(crew, MESSAGE_REGISTER, words, 2 * sizeof *words);
}

static bool reads_shared_images(const htx_crew *crew, const htx_load *load)
{
    /* A step may read the whole words round its eight bytes, and a kernel two vectors more. */
    enum { BEFORE = 8, AFTER = 8 + 2 * 64 };
    uint32_t start = (load->address - BEFORE) & HTX_ADDRESS_MASK;
    uint32_t rows_before_last = load->rows ? load->rows - 1 : 0;
    htx_range read = {start, start + BEFORE + rows_before_last * load->row_bytes +
                                 load->steps * load->step_bytes + AFTER};
    return read.end > HTX_ADDRESS_MASK || overlap(read, crew->shared.color) ||
           overlap(read, crew->shared.depth);
}

void htx_crew_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load)
{
    htx_crew *crew = rdp->crew;
    /* Every thread has to repeat a load, so it counts against sharing. */
    uint64_t work = (uint64_t)load->rows * load->steps * WORK_PER_LOAD_STEP;
    rdp->work -= rdp->work < work ? rdp->work : work;

    bool from_host = load->source != &rdp->memory;
    if (rdp->sharing && !from_host && reads_shared_images(crew, load))
        htx_rdp_finish(rdp);
    crew->backend->load(rdp->unit, load);
    if (!rdp->sharing)
        return;

    if (from_host) {
        /* The host's bytes may be gone by the time that the others get here. */
        uint32_t tile_size[2] = {HTX_OP_SET_TILE_SIZE << 24 | field(words[0], 0, 24), words[1]};
        htx_crew_set_register(crew, tile_size);
        post(crew, MESSAGE_TMEM, rdp->unit->tmem, sizeof rdp->unit->tmem);
    } else {
        post(crew, MESSAGE_LOAD, words, 2 * sizeof *words);
    }
}
