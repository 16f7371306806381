/* The hidden bits of an 8-bit image that is drawn in place. They depend on the order in which its
 * bytes are written, by the rule in blit/bytes.h. No pixel reads them, so they are set afterwards,
 * a word of RDRAM at a time. */
#include "simd/pixel/bytes.h"
#include "simd/pixel/formats.h"

INLINE uint16_t two_at(const uint8_t *bytes)
{
    uint16_t pair;
    memcpy(&pair, bytes, sizeof pair);
    return pair;
}

INLINE uint16_t replace_in_two(uint8_t *bytes, uint32_t where, uint32_t fresh)
{
    uint16_t pair = (uint16_t)((two_at(bytes) & ~where) | (fresh & where));
    memcpy(bytes, &pair, sizeof pair);
    return pair;
}

/* `odd_bits` has a byte for each place, which is 3 or 0. */
INLINE void set_in_word(uint8_t *hidden, uint8_t odd_bits[8], uint32_t address,
                        const uint8_t marks[4])
{
    uint32_t both = two_at(marks + 1);
    uint32_t bits = replace_in_two(odd_bits + address / 2 % 8, (both & ODD_WRITTEN * 0x101) * 3,
                                   both >> ODD_BIT_SHIFT);
    replace_in_two(hidden + address / 2, both & (EVEN_WRITTEN | ODD_WRITTEN) * 0x101, bits);
}

/* One row can end on an even byte, and the next go on with the odd one, which then counts as both.
 * `next` is the address at which that would happen, or 0. Returns it for after this granule. */
static uint32_t join_rows(uint32_t next, uint32_t address, bool rightwards, bool at_edge,
                          uint8_t marks[8])
{
    uint32_t written = 0;
    for (uint32_t lane = 0; lane < 8; lane++)
        written |= (uint32_t)is_written(marks, lane) << lane;
    if (!written)
        return next;
    uint32_t left = (uint32_t)__builtin_ctz(written);
    uint32_t right = (uint32_t)log2_floor(written);
    uint32_t first = rightwards ? left : right;
    if (first & 1 && address + first == next)
        marks[first - 1] = marks[first] |= EVEN_WRITTEN;
    return at_edge ? address + (rightwards ? right : left) + 1 : 0;
}

/* Where the row ends that starts at a granule. Padding counts as part of it. */
static size_t end_of_row(const granule_site *sites, size_t at, size_t end)
{
    while (++at < end && sites[at].owner == sites[at - 1].owner &&
           y_of(&sites[at]) == y_of(&sites[at - 1]) && x_of(&sites[at]) >= x_of(&sites[at - 1]))
        ;
    return at;
}

static void set_hidden_bits(htx_unit *unit, pixel_batch *batch, size_t first, size_t end)
{
    const image_aim *aim = &workspace_of(unit)->aim;
    const granule_site *sites = batch->granules.sites;
    const uint32_t image = pixel_address(&unit->state.color_image, 0, 0);
    const int32_t width = aim->limits.width;
    const bool rows_can_join = (image | (uint32_t)width) & 1 || aim->end_x > width;
    uint8_t *hidden = unit->memory.hidden;
    uint32_t owner = sites[first].owner;
    byte_writer writer = resume_bytes(unit, primitive_of(batch, owner));
    uint8_t odd_bits[8];
    for (unsigned place = 0; place < 8; place++)
        odd_bits[place] = bit(writer.odd_bits, place) * 3;

    for (size_t after = first; first < end; first = after) {
        if (sites[first].owner != owner) /* as in begin_bytes() */
            writer.next = odd_bits[0] = odd_bits[4] = 0;
        owner = sites[first].owner;
        bool rightwards = setup_of(batch, owner)->edges.left_major;
        after = rightwards ? first + 1 : end_of_row(sites, first, end);
        for (size_t i = after; i-- > first;) {
            uint32_t address = image + sites[i].offset;
            uint8_t *marks = batch->bytes.marks + i * 8;
            if (RARELY(rows_can_join) && (writer.next || x_of(&sites[i]) + 8 >= width))
                writer.next = join_rows(writer.next, address, rightwards,
                                        x_of(&sites[i]) + 8 >= width, marks);
            set_in_word(hidden, odd_bits, address, marks);
            set_in_word(hidden, odd_bits, address + 4, marks + 4);
        }
    }

    writer.odd_bits = 0;
    for (unsigned place = 0; place < 8; place++)
        writer.odd_bits |= (odd_bits[place] & 1U) << place;
    pause_bytes(unit, primitive_of(batch, owner), &writer);
}

void KERNEL(merge_bytes)(htx_unit *unit, const merge_job *job, const draw_target *target)
{
    if (job->first >= job->end)
        return;
    /* Vectors in which nothing passes may be skipped. */
    memset(job->batch->bytes.marks + job->first * LANES, 0, (job->end - job->first) * LANES);
    KERNEL(merge_any_image)(job, target);
    if (target->color == job->batch->target.color) /* and not the stand-in */
        set_hidden_bits(unit, job->batch, job->first * GRANULES, job->end * GRANULES);
}

void KERNEL(end_byte_writes)(htx_unit *unit, const htx_run *run)
{
    /* The last primitive may have drawn nothing, but even beginning loses bits. */
    byte_writer writer = resume_bytes(unit, &run->primitives[run->count - 1]);
    pause_bytes(unit, NULL, &writer);
}
