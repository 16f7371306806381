#include "lib/f3d/triangles.h"

enum { TEXTURE_ON = 2 };

void htx_f3d_update_triangle_form(htx_f3d *f3d)
{
    /* The microcode makes the opcode of these two bytes, but takes the length from three bits. */
    uint32_t mode = f3d->view.mode;
    uint32_t on = f3d->texture & 0xFF;
    uint32_t opcode = (mode & 0xFF) | on | spare_opcode_word(HTX_OP_TRIANGLE) >> 24;
    bool valid = (on & ~(uint32_t)TEXTURE_ON) == 0 && (opcode & (0x30 | TEXTURE_ON)) == on;
    f3d->header = opcode << 24 | field(f3d->texture, 8, 8) << 16;
    f3d->triangle_words = valid ? (uint32_t)command_length(f3d->header) : 0;
}

void htx_f3d_write_triangles(htx_f3d *f3d)
{
    htx_output *output = &f3d->gbi->output;
    if (f3d->queue.count > 0)
        f3d->set_up(&f3d->queue, output->words, (uint32_t)output->count);
    f3d->queue.count = 0;
}

int32_t htx_f3d_saturated_area(const htx_f3d *f3d, size_t a, size_t b, size_t c)
{
    int32_t x = screen_x_13_2(f3d, a);
    int32_t y = screen_y_13_2(f3d, a);
    return (int32_t)((uint32_t)(saturate16(x - screen_x_13_2(f3d, b)) *
                                saturate16(y - screen_y_13_2(f3d, c))) +
                     (uint32_t)(saturate16(x - screen_x_13_2(f3d, c)) *
                                saturate16(screen_y_13_2(f3d, b) - y)));
}
