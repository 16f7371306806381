/* What may be drawn on several threads, and when that pays.
 *
 * The calling thread draws alone until it has met enough work to be worth sharing. From then on it
 * still sets its own registers and TMEM, but leaves primitives in a backlog for the team.
 *
 * That is sound while a scanline of the images belongs to one thread and nothing else reads them.
 * Whatever would break this ends the sharing: other images, a load from these, a primitive whose
 * pixels depend on each other, fill and copy (too quick to share), and a full sync. */
#include "lib/rdp/threads/policy.h"
#include "lib/rdp/decode.h"
#include "lib/rdp/threads/pool.h"

#include <stdlib.h>

/* Work is counted in the pixels of a rectangle. */
enum {
    WORK_PER_PRIMITIVE = 256,
    WORK_PER_LOAD_STEP = 3,
    WORK_PER_WORD = 16, /* of a command that has not been looked at */
    WORK_TO_START_LEAST = 8192,
    WORK_TO_START_MOST = 200000,
    WORK_PER_PUBLISH = 24000 /* each one moves a cache line between the cores */
};

/* The memory that shared primitives may touch. */
typedef struct footprint {
    htx_range color, depth;
    uint32_t shape; /* the width and the pixel size */
} footprint;

typedef struct htx_crew {
    htx_backlog backlog;
    htx_team *team;
    footprint shared;
    htx_range loaded; /* holds all that the backlog's loads read */
    bool checked;     /* only textures have changed since a primitive was found fit to share */
    uint32_t unpublished_work;
} htx_crew;

htx_status htx_crew_start(htx_rdp *rdp, unsigned threads)
{
    htx_crew *crew = rdp->crew = aligned_alloc(alignof(htx_crew), sizeof *crew);
    if (!crew)
        return HTX_ERR_NO_MEMORY;
    crew->team = NULL;
    return htx_team_start(rdp, threads, &crew->backlog, &crew->team);
}

void htx_crew_stop(htx_rdp *rdp)
{
    htx_rdp_finish(rdp);
    if (rdp->crew && rdp->crew->team)
        htx_team_stop(rdp->crew->team);
    free(rdp->crew);
}

static bool is_empty(htx_range range)
{
    return range.start == range.end;
}

static bool overlap(htx_range a, htx_range b)
{
    return a.start < b.end && b.start < a.end;
}

static htx_range hull(htx_range a, htx_range b)
{
    if (is_empty(a) || is_empty(b))
        return is_empty(a) ? b : a;
    return (htx_range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

static bool begins_alike_and_holds(htx_range outer, htx_range inner)
{
    return is_empty(inner) || (inner.start == outer.start && inner.end <= outer.end);
}

static footprint footprint_of(const htx_state *state)
{
    const htx_image *image = &state->color_image;
    int32_t rows = scissor_end_row(state);
    footprint result = {.color = {pixel_address(image, 0, 0), pixel_address(image, 0, rows)},
                        .shape = image->width << 2 | image->size};
    if (has_render(state, HTX_RENDER_DEPTH_COMPARE | HTX_RENDER_DEPTH_UPDATE))
        result.depth = (htx_range){depth_address(state, 0, 0), depth_address(state, 0, rows)};
    return result;
}

/* Whether the images are in RDRAM and each of their bytes is on one scanline only. */
static bool keeps_rows_apart(const htx_rdp *rdp, const footprint *images)
{
    bool same =
        images->color.start == images->depth.start && images->color.end == images->depth.end;
    return images->color.end <= rdp->memory.size && images->depth.end <= rdp->memory.size &&
           (same || !overlap(images->color, images->depth));
}

/* Whether a primitive on these images can join the backlog. It may be the first to use depth. */
static bool admit(htx_rdp *rdp, const footprint *images)
{
    htx_crew *crew = rdp->crew;
    footprint shared = crew->shared;
    if (is_empty(shared.depth) && images->color.end == shared.color.end &&
        !overlap(images->depth, crew->loaded))
        shared.depth = images->depth;
    if (shared.shape != images->shape || !begins_alike_and_holds(shared.color, images->color) ||
        !begins_alike_and_holds(shared.depth, images->depth))
        return false;
    crew->shared = shared;
    rdp->in_flight = hull(shared.color, shared.depth);
    return true;
}

static void begin_sharing(htx_rdp *rdp, const footprint *images)
{
    htx_crew *crew = rdp->crew;
    end_run(rdp->unit);
    htx_backlog_clear(&crew->backlog);
    const htx_state *state = &rdp->unit->state;
    htx_team_begin(
        crew->team, rdp->unit,
        (htx_rows){(uint16_t)(state->scissor.top_10_2 >> 2), (uint16_t)scissor_end_row(state)});
    crew->shared = *images;
    crew->loaded = (htx_range){0, 0};
    crew->unpublished_work = WORK_PER_PUBLISH;
    rdp->in_flight = hull(images->color, images->depth);
    rdp->sharing = true;
}

static void end_sharing(htx_rdp *rdp)
{
    htx_team_finish(rdp->crew->team, rdp->unit);
    rdp->sharing = false;
    rdp->in_flight = (htx_range){0, 0};
}

void htx_rdp_finish(htx_rdp *rdp)
{
    if (rdp->work) {
        uint64_t faded = rdp->recent_work - rdp->recent_work / 4;
        rdp->recent_work = rdp->work > faded ? rdp->work : faded;
        rdp->work = 0;
    }
    if (rdp->sharing)
        end_sharing(rdp);
}

/* A triangle's pixel takes twice as long, and twice again with depth. */
static uint32_t work_of(const htx_state *state, const htx_primitive *primitive, uint32_t clocks)
{
    return (clocks << !primitive->rectangle << has_render(state, HTX_RENDER_DEPTH_COMPARE)) +
           WORK_PER_PRIMITIVE;
}

/* Starting costs about as much as moving the image to the other cores. That pays if as much work
 * again follows, which is likely when it lately did, or when many commands are waiting. */
static bool is_worth_starting(const htx_rdp *rdp, const footprint *images, size_t words_left)
{
    uint32_t bytes = images->color.end - images->color.start;
    uint64_t work =
        (uint32_t)min32(WORK_TO_START_LEAST + (int32_t)(bytes + bytes / 4), WORK_TO_START_MOST);
    bool more_follows = rdp->recent_work > 2 * work || words_left > 2 * work / WORK_PER_WORD;
    return rdp->work >= (more_follows ? work / 16 : work);
}

/* Returns whether primitives with these registers can go to the backlog, which it may begin. */
static bool prepare_to_share(htx_rdp *rdp, size_t words_left)
{
    footprint images = footprint_of(&rdp->unit->state);
    if (!rdp->sharing && !is_worth_starting(rdp, &images, words_left))
        return false;
    if (!keeps_rows_apart(rdp, &images) || !rdp->backend->can_share(rdp->unit)) {
        htx_rdp_finish(rdp);
        return false;
    }
    if (rdp->sharing && !admit(rdp, &images))
        htx_rdp_finish(rdp);
    if (!rdp->sharing)
        begin_sharing(rdp, &images);
    rdp->crew->checked = true;
    return true;
}

bool htx_crew_take(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                   uint32_t clocks, size_t words_left)
{
    htx_crew *crew = rdp->crew;
    const htx_state *state = &rdp->unit->state;
    uint32_t work = work_of(state, primitive, clocks);
    rdp->work += work;
    if (!(rdp->sharing && crew->checked) && !prepare_to_share(rdp, words_left))
        return false;

    htx_rows rows = {(uint16_t)first_row_of(primitive), (uint16_t)end_row_of(primitive)};
    if (!htx_backlog_add_primitive(&crew->backlog, words, rows, state->primitives, work)) {
        end_sharing(rdp);
        return false;
    }
    crew->unpublished_work += work;
    if (crew->unpublished_work >= WORK_PER_PUBLISH) {
        crew->unpublished_work = 0;
        htx_team_publish(crew->team);
    }
    return true;
}

void htx_crew_set_register(htx_rdp *rdp, const uint32_t *words)
{
    uint32_t opcode = opcode_of(words);
    rdp->crew->checked &= opcode == HTX_OP_SET_TILE || opcode == HTX_OP_SET_TILE_SIZE ||
                          opcode == HTX_OP_SET_TEXTURE_IMAGE;
    if (!htx_backlog_add_setting(&rdp->crew->backlog, words))
        end_sharing(rdp);
}

static htx_range range_read_by(const htx_load *load)
{
    /* A step may read the whole words round its eight bytes, and a kernel two vectors more. */
    enum { BEFORE = 8, AFTER = 8 + 2 * 64 };
    uint32_t start = (load->address - BEFORE) & HTX_ADDRESS_MASK;
    uint32_t rows_before_last = load->rows ? load->rows - 1 : 0;
    return (htx_range){start, start + BEFORE + rows_before_last * load->row_bytes +
                                  load->steps * load->step_bytes + AFTER};
}

void htx_crew_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load)
{
    htx_crew *crew = rdp->crew;
    /* Every thread has to repeat a load, so it counts against sharing. */
    uint64_t work = (uint64_t)load->rows * load->steps * WORK_PER_LOAD_STEP;
    rdp->work -= rdp->work < work ? rdp->work : work;

    bool from_host = load->source != &rdp->memory;
    if (rdp->sharing && !from_host) {
        htx_range read = range_read_by(load);
        crew->loaded = hull(crew->loaded, read);
        if (read.end > HTX_ADDRESS_MASK || overlap(read, crew->shared.color) ||
            overlap(read, crew->shared.depth))
            htx_rdp_finish(rdp);
    }
    rdp->backend->load(rdp->unit, load);
    if (!rdp->sharing)
        return;

    /* The host's bytes may be gone by the time that the backlog is drawn. */
    const uint32_t tile_size[2] = {HTX_OP_SET_TILE_SIZE << 24 | field(words[0], 0, 24), words[1]};
    if (!htx_backlog_add_setting(&crew->backlog, from_host ? tile_size : words) ||
        (from_host && !htx_backlog_add_tmem(&crew->backlog, rdp->unit)))
        end_sharing(rdp);
}
