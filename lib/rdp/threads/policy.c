/* What may be drawn on several threads, and when that pays.
 *
 * The calling thread draws alone until it has met enough work to be worth sharing. From then on it
 * still sets its own registers and TMEM, but leaves primitives in a queue for the pool.
 *
 * That is sound while a scanline of the images belongs to one thread and nothing else reads them.
 * Whatever would break this ends the sharing: other images, a load from these, a primitive whose
 * pixels depend on another scanline's, and a full sync. Fill and copy mode are too quick to start
 * it for, but join in. */
#include "lib/rdp/threads/policy.h"
#include "lib/base/aligned.h"
#include "lib/base/thread.h"
#include "lib/rdp/decode.h"
#include "lib/rdp/threads/pool.h"

/* Work is counted in the pixels of a one-cycle rectangle. */
enum {
    WORK_PER_PRIMITIVE = 128,
    WORK_PER_LOAD_STEP = 1,
    WORK_PER_WORD = 16, /* of a command that has not been looked at */
    WORK_TO_START_LEAST = 32000,
    WORK_TO_START_MOST = 200000,
    WORK_PER_PUBLISH = 24000 /* each one moves a cache line between the cores */
};

/* In microseconds, but for the factor. See rest_after(). */
enum { LEAST_STALL = 150, MOST_REST_FACTOR = 256, LONGEST_REST = 1000000 };

typedef struct htx_policy {
    htx_queue queue;
    htx_pool *pool;

    /* What threads could share, since they last stopped and in the stretches before. */
    uint64_t work, recent_work;
    uint64_t rest_end;    /* by htx_microseconds(); 0 if they are not resting */
    uint32_t rest_factor; /* 0 if they never do */

    /* While sharing. */
    uint32_t width, size; /* of the colour image */
    bool may_end_unread;  /* see changes_unread_pixel() */
    bool checked;         /* only textures have changed since a primitive was found fit to share */
    uint32_t unpublished_work;
} htx_policy;

htx_status htx_policy_start(htx_rdp *rdp, unsigned threads, bool rests)
{
    htx_policy *policy = rdp->threads.policy =
        allocate_aligned(alignof(htx_policy), sizeof *policy);
    if (!policy)
        return HTX_ERR_NO_MEMORY;
    policy->pool = NULL;
    policy->work = policy->recent_work = policy->rest_end = 0;
    policy->rest_factor = rests;
    return htx_pool_start(rdp, threads, &policy->queue, &policy->pool);
}

void htx_policy_stop(htx_rdp *rdp)
{
    htx_policy *policy = rdp->threads.policy;
    htx_rdp_finish(rdp);
    if (policy && policy->pool)
        htx_pool_stop(policy->pool);
    free_aligned(policy);
    rdp->threads.policy = NULL;
}

static htx_rows rows_in_scissor(const htx_state *state)
{
    return (htx_rows){(uint16_t)(state->scissor.top_10_2 >> 2), (uint16_t)scissor_end_row(state)};
}

/* From the images' first rows, as the scissor's top may yet move up. */
static htx_footprint images_in_use(const htx_state *state)
{
    return htx_rows_footprint(state, (htx_rows){0, rows_in_scissor(state).end});
}

/* Whether the images are in RDRAM and each of their bytes is on one scanline only. */
static bool keeps_rows_apart(const htx_rdp *rdp, htx_footprint images)
{
    bool same = images.color.start == images.depth.start && images.color.end == images.depth.end;
    return images.color.end <= rdp->memory.size && images.depth.end <= rdp->memory.size &&
           (same || !ranges_overlap(images.color, images.depth));
}

static bool begins_alike_and_holds(htx_range outer, htx_range inner)
{
    return range_is_empty(inner) || (inner.start == outer.start && inner.end <= outer.end);
}

/* Whether a primitive on these images can join the queue. It may be the first to use depth. */
static bool admit(htx_rdp *rdp, htx_footprint images)
{
    htx_policy *policy = rdp->threads.policy;
    const htx_image *image = &rdp->unit->state.color_image;
    htx_footprint shared = rdp->threads.in_flight;
    if (range_is_empty(shared.depth) && images.color.end == shared.color.end)
        shared.depth = images.depth;
    if (image->width != policy->width || image->size != policy->size ||
        !begins_alike_and_holds(shared.color, images.color) ||
        !begins_alike_and_holds(shared.depth, images.depth))
        return false;
    rdp->threads.in_flight = shared;
    return true;
}

static void begin_sharing(htx_rdp *rdp, htx_footprint images)
{
    htx_policy *policy = rdp->threads.policy;
    const htx_state *state = &rdp->unit->state;
    end_run(rdp->unit);
    htx_queue_clear(&policy->queue);
    htx_pool_begin(policy->pool, rdp->unit, rows_in_scissor(state));
    policy->width = state->color_image.width;
    policy->size = state->color_image.size;
    policy->unpublished_work = WORK_PER_PUBLISH;
    policy->may_end_unread = false;
    rdp->threads.in_flight = images;
    rdp->threads.sharing = true;
}

/* Threads that fight for a processor are slower than one. So after a stall the caller draws alone
 * for a while: briefly after one hiccup, and if they go on, so long that trying again costs little.
 */
static void rest_after(htx_policy *policy, uint64_t stall)
{
    if (stall < LEAST_STALL) {
        policy->rest_factor = (policy->rest_factor + 1) / 2;
        return;
    }
    policy->rest_factor = (uint32_t)min32((int32_t)policy->rest_factor * 4, MOST_REST_FACTOR);
    uint64_t rest = stall * policy->rest_factor;
    if (rest)
        policy->rest_end = htx_microseconds() + (rest < LONGEST_REST ? rest : LONGEST_REST);
}

static void end_sharing(htx_rdp *rdp)
{
    rest_after(rdp->threads.policy, htx_pool_finish(rdp->threads.policy->pool, rdp->unit));
    rdp->threads.sharing = false;
    rdp->threads.in_flight = (htx_footprint){0};
}

static void finish(htx_rdp *rdp)
{
    htx_policy *policy = rdp->threads.policy;
    if (!policy)
        return;
    if (policy->work) {
        uint64_t faded = policy->recent_work - policy->recent_work / 4;
        policy->recent_work = policy->work > faded ? policy->work : faded;
        policy->work = 0;
        if (policy->rest_end && htx_microseconds() > policy->rest_end)
            policy->rest_end = 0;
    }
    if (rdp->threads.sharing)
        end_sharing(rdp);
}

void htx_rdp_finish(htx_rdp *rdp)
{
    finish(rdp);
    htx_rdp_let_go(rdp);
}

void htx_policy_forget(htx_rdp *rdp)
{
    htx_policy *policy = rdp->threads.policy;
    if (!policy)
        return;
    policy->recent_work = policy->rest_end = 0;
    htx_pool_forget(policy->pool);
}

/* A triangle's pixel takes twice as long, and twice again with depth. Filtering adds as much as two
 * plain pixels. */
static uint32_t work_of(const htx_state *state, const htx_primitive *primitive, uint32_t clocks)
{
    uint32_t weight = 1U << !primitive->rectangle << has_render(state, HTX_RENDER_DEPTH_COMPARE);
    return clocks * (weight + 2U * has_mode(state, HTX_MODE_BILERP)) + WORK_PER_PRIMITIVE;
}

/* Starting costs about as much as moving the image to the other cores. That pays if as much work
 * again follows, which is likely when it lately did, or when many commands are waiting. */
static bool is_worth_starting(const htx_policy *policy, const htx_state *state, size_t words_left)
{
    if (policy->rest_end)
        return false;
    const htx_image *image = &state->color_image;
    uint32_t bytes = image->width * rows_in_scissor(state).end * bytes_per_pixel(image);
    uint64_t work = (uint32_t)min32(WORK_TO_START_LEAST + (int32_t)(bytes / 8), WORK_TO_START_MOST);
    bool more_follows = policy->recent_work > 2 * work || words_left > 2 * work / WORK_PER_WORD;
    return policy->work >= (more_follows ? work / 8 : work);
}

/* Fill and copy mode read nothing of other pixels, but their spans include the right edge. */
static bool blit_stays_in_rows(const htx_state *state, const htx_primitive *primitive)
{
    const htx_image *image = &state->color_image;
    int32_t right_10_2 =
        primitive->rectangle ? (int32_t)(primitive->upper.x_s11_16 >> 14) : INT32_MAX;
    return image->size >= HTX_16BIT && !(image->address & 1) && primitive->left_major &&
           (uint32_t)min32(right_10_2, state->scissor.right_10_2) < image->width * 4;
}

/* Returns whether primitives with these registers can go to the queue, which it may begin. */
static bool prepare_to_share(htx_rdp *rdp, size_t words_left)
{
    const htx_state *state = &rdp->unit->state;
    if (!rdp->threads.sharing && !is_worth_starting(rdp->threads.policy, state, words_left))
        return false;
    htx_footprint images = images_in_use(state);
    if (!keeps_rows_apart(rdp, images) ||
        (cycle_type(state) < HTX_COPY && !rdp->backend->can_share(rdp->unit))) {
        finish(rdp);
        return false;
    }
    if (rdp->threads.sharing && !admit(rdp, images))
        finish(rdp);
    if (!rdp->threads.sharing)
        begin_sharing(rdp, images);
    rdp->threads.policy->checked = true;
    return true;
}

/* A span that reaches the image's right edge ends on the next row's first pixel. What the last one
 * found there is read only when sharing ends, so no fill or copy may change it meanwhile. */
static bool changes_unread_pixel(const htx_policy *policy, const htx_primitive *blit)
{
    return policy->may_end_unread && (!blit->rectangle || blit->major.x_s11_16 >> 16 < 2);
}

static bool may_reach_right_edge(const htx_state *state, const htx_primitive *primitive)
{
    uint32_t width = state->color_image.width;
    return (uint32_t)state->scissor.right_10_2 >= width * 4 &&
           (!primitive->rectangle || primitive->upper.x_s11_16 >> 16 >= width);
}

bool htx_policy_take(htx_rdp *rdp, const uint32_t *words, const htx_primitive *primitive,
                     uint32_t clocks, size_t words_left)
{
    htx_policy *policy = rdp->threads.policy;
    const htx_state *state = &rdp->unit->state;
    uint32_t work = work_of(state, primitive, clocks) * (rdp->shadowing.fine_pixels + 1);
    policy->work += work;
    if (cycle_type(state) >= HTX_COPY && !blit_stays_in_rows(state, primitive)) {
        finish(rdp);
        return false;
    }
    if (cycle_type(state) >= HTX_COPY && rdp->threads.sharing &&
        changes_unread_pixel(policy, primitive))
        finish(rdp);
    if (!(rdp->threads.sharing && policy->checked) && !prepare_to_share(rdp, words_left))
        return false;
    policy->may_end_unread |=
        cycle_type(state) < HTX_COPY && may_reach_right_edge(state, primitive);

    if (!htx_queue_add_primitive(&policy->queue, words, rows_of(primitive), state->primitives,
                                 work)) {
        end_sharing(rdp);
        return false;
    }
    policy->unpublished_work += work;
    if (policy->unpublished_work >= WORK_PER_PUBLISH) {
        policy->unpublished_work = 0;
        htx_pool_publish(policy->pool);
    }
    return true;
}

void htx_policy_pass_on(htx_rdp *rdp, const uint32_t *words)
{
    htx_policy *policy = rdp->threads.policy;
    uint32_t opcode = opcode_of(words);
    if (opcode == HTX_OP_SET_TEXTURE_IMAGE) /* only loads read it */
        return;
    policy->checked &= opcode == HTX_OP_SET_TILE || opcode == HTX_OP_SET_TILE_SIZE;
    if (!htx_queue_add_setting(&policy->queue, words))
        end_sharing(rdp);
}

static bool reads_shared_images(const htx_rdp *rdp, const htx_load *load)
{
    /* Kernels read whole vectors round the bytes that they need, which would be a data race. */
    enum { BEFORE = 4, AFTER = 2 * 64 + 4 };
    htx_range exact = htx_load_footprint(load);
    uint32_t start = (exact.start - BEFORE) & HTX_ADDRESS_MASK;
    htx_range read = {start, start + BEFORE + (exact.end - exact.start) + AFTER};
    return read.end > HTX_ADDRESS_MASK || footprint_meets(&rdp->threads.in_flight, read);
}

void htx_policy_load(htx_rdp *rdp, const uint32_t *words, const htx_load *load)
{
    htx_policy *policy = rdp->threads.policy;
    /* Every thread has to copy what is loaded, so it counts against sharing. */
    uint64_t work = (uint64_t)load->rows * load->steps * WORK_PER_LOAD_STEP;
    policy->work -= policy->work < work ? policy->work : work;

    if (rdp->threads.sharing && load->source == &rdp->memory && reads_shared_images(rdp, load))
        finish(rdp);
    htx_tmem_words loaded = rdp->backend->load(rdp->unit, load);
    if (!rdp->threads.sharing)
        return;

    /* The others get the result, as the host may change the source once this call returns. */
    const uint32_t tile_size[2] = {HTX_OP_SET_TILE_SIZE << 24 | field(words[0], 0, 24), words[1]};
    if (!htx_queue_add_setting(&policy->queue, tile_size) ||
        !htx_queue_add_texels(&policy->queue, rdp->unit, loaded, load->address))
        end_sharing(rdp);
}
