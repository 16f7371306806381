/* Copying pixels to the stand-in and back. It has the format and the layout of the real images.
 * Only what has changed goes back, as a span can reach memory that is not the renderer's to write.
 */
#include "simd/pixel/stand_in.h"
#include "simd/pixel/bytes.h"
#include "simd/pixel/formats.h"

/* Halfwords of the stand-in from `first` to before `end`, and where the first belongs. */
typedef struct halfword_run {
    void *values, *hidden;
    size_t first, end;
    uint32_t address;
} halfword_run;

INLINE void copy_halfwords(const htx_memory *memory, halfword_run run, bool back)
{
    const uint32_t swizzle = memory->swizzle & 2;
    uint8_t *hidden = run.hidden;
    for (size_t i = run.first; i < run.end; i++, run.address += 2) {
        uint32_t address = memory_wrap(memory, run.address);
        uint8_t *own = (uint8_t *)run.values + (i * 2 ^ swizzle);
        if (address >= memory->size) {
            own[0] = own[1] = hidden[i] = 0;
            continue;
        }
        uint8_t *real = memory->rdram + (address ^ swizzle);
        if (!back) {
            memcpy(own, real, 2);
            hidden[i] = memory->hidden[address / 2];
        } else if (memcmp(own, real, 2) != 0 || hidden[i] != memory->hidden[address / 2]) {
            memcpy(real, own, 2);
            memory->hidden[address / 2] = hidden[i];
        }
    }
}

static void copy_bytes(htx_unit *unit, row_piece piece, bool back)
{
    workspace *work = workspace_of(unit);
    const htx_memory memory = unit->memory;
    const htx_image image = unit->state.color_image;
    const listed_row *row = piece.row;
    const htx_primitive *primitive = primitive_of(&work->batch, row->owner);
    byte_writer writer = resume_bytes(unit, primitive);
    for (int32_t x = piece.first; x != piece.last + row->direction; x += row->direction) {
        uint32_t address = memory_wrap(&memory, pixel_address(&image, x, row->y));
        size_t lane = lane_of(row, x);
        uint8_t *own = (uint8_t *)work->stand_in.color + (lane ^ memory.swizzle);
        if (!back)
            *own = (uint8_t)memory_read8(&memory, address);
        else if (image.size == HTX_4BIT && *own != memory_read8(&memory, address))
            memory_write8(&memory, address, *own);
        else if (image.size == HTX_8BIT && is_written(work->batch.bytes.marks, lane))
            put_byte(&memory, &writer, address, *own);
    }
    if (back && image.size == HTX_8BIT)
        pause_bytes(unit, primitive, &writer);
}

__attribute__((noinline)) static void copy_piece(htx_unit *unit, row_piece piece, bool with_depth,
                                                 bool back)
{
    const htx_state *state = &unit->state;
    const htx_image *image = &state->color_image;
    const htx_memory memory = unit->memory;
    stand_in_images *images = &workspace_of(unit)->stand_in;
    int32_t left = min32(piece.first, piece.last);
    int32_t right = max32(piece.first, piece.last);
    size_t first = lane_of(piece.row, left);
    size_t end = lane_of(piece.row, right) + 1;
    end -= unit->shares_images && right >= (int32_t)image->width; /* bare, and another thread's */

    size_t per_pixel = bytes_per_pixel(image) / 2;
    if (per_pixel)
        copy_halfwords(&memory,
                       (halfword_run){images->color, images->color_hidden, first * per_pixel,
                                      end * per_pixel, pixel_address(image, left, piece.row->y)},
                       back);
    else
        copy_bytes(unit, piece, back);
    if (with_depth)
        copy_halfwords(&memory,
                       (halfword_run){images->depth, images->depth_hidden, first, end,
                                      depth_address(state, left, piece.row->y)},
                       back);
}

void KERNEL(copy_to_stand_in)(htx_unit *unit, const draw_plan *plan, row_piece piece)
{
    copy_piece(unit, piece, plan->uses_depth, false);
}

void KERNEL(copy_from_stand_in)(htx_unit *unit, row_piece piece)
{
    copy_piece(unit, piece, has_render(&unit->state, HTX_RENDER_DEPTH_UPDATE), true);
}
