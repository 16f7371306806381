/* Images that whole granules cannot be read from: 4-bit, 8-bit and IA ones, those at odd places,
 * and those that pass the end of memory. A batch's pixels are copied one by one to a small 32-bit
 * image, drawn there, and copied back. */
#include "ref/rdp/bytes.h"
#include "simd/kernels.h"

static uint32_t read_as_32_bits(const htx_memory *memory, const htx_image *image, uint32_t address)
{
    if (image->size == HTX_32BIT)
        return memory_read32(memory, address);
    if (image->size != HTX_16BIT)
        return (image->size == HTX_8BIT ? memory_read8(memory, address) * 0x01010100 : 0) | 0xE0;
    uint32_t value = memory_read16(memory, address);
    if (image->format != HTX_RGBA)
        return (value >> 8) * 0x01010100 | (value & 0xE0);
    return (value & 0xF800) << 16 | (value & 0x7C0) << 13 | (value & 0x3E) << 10 |
           (value & 1) << 7 | memory_read_hidden(memory, address) << 5;
}

static void write_from_32_bits(htx_unit *unit, uint32_t address, uint32_t value)
{
    const htx_image *image = &unit->state.color_image;
    const htx_memory *memory = &unit->memory;
    if (image->size == HTX_4BIT) {
        memory_write8(memory, address, 0);
    } else if (image->size == HTX_8BIT) {
        write_image_byte(unit, address, field(value, address & 1 ? 16 : 24, 8));
    } else if (image->size == HTX_32BIT) {
        memory_write16(memory, address, value >> 16, bit(value, 16) * 3U);
        memory_write16(memory, address + 2, value, 0);
    } else if (image->format == HTX_RGBA) {
        uint32_t color = (value >> 16 & 0xF800) | (value >> 13 & 0x7C0) | (value >> 10 & 0x3E);
        memory_write16(memory, address, color | bit(value, 7), field(value, 5, 2));
    } else {
        memory_write16(memory, address, (value >> 16 & 0xFF00) | (value & 0xE0), 0);
    }
}

void KERNEL(stage_in)(const htx_unit *unit, const draw_plan *plan, pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    staged_images *images = &batch->images;
    batch->target = (draw_target){(uint8_t *)images->color, (uint8_t *)images->color_hidden,
                                  (uint8_t *)images->depth, images->depth_hidden, HIGH_HALF};
    for (size_t i = 0; i < batch->drawn_vectors * GRANULES; i++)
        batch->offsets[i] = (uint32_t)i * 8;

    for (const batch_row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        for (int32_t x = row->span.left; x < row->span.covered_end; x++) {
            size_t lane = lane_of(batch, row, x);
            images->color[lane] =
                read_as_32_bits(&unit->memory, &state->color_image,
                                pixel_address(&state->color_image, x, row->span.y));
            if (!plan->reads_depth)
                continue;
            uint32_t address = depth_address(state, x, row->span.y);
            images->depth[lane ^ HIGH_HALF] = (uint16_t)memory_read16(&unit->memory, address);
            images->depth_hidden[lane] = (uint8_t)memory_read_hidden(&unit->memory, address);
        }
    }
}

void KERNEL(stage_out)(htx_unit *unit, pixel_batch *batch)
{
    const htx_state *state = &unit->state;
    const staged_images *images = &batch->images;
    for (const batch_row *row = batch->rows; row < batch->rows + batch->row_count; row++) {
        const row_span *span = &row->span;
        /* In the order of drawing, which an 8-bit image's hidden bits show. */
        int32_t x = batch->direction > 0 ? span->left : span->covered_end - 1;
        for (; span->left <= x && x < span->covered_end; x += batch->direction) {
            size_t lane = lane_of(batch, row, x);
            if (!lanes_of(batch->written)[lane])
                continue;
            write_from_32_bits(unit, pixel_address(&state->color_image, x, span->y),
                               images->color[lane]);
            if (has_render(state, HTX_RENDER_DEPTH_UPDATE))
                memory_write16(&unit->memory, depth_address(state, x, span->y),
                               images->depth[lane ^ HIGH_HALF], images->depth_hidden[lane]);
        }
    }
}
