/* Loading vertices and changing them. */
#include "lib/f3d/f3d.h"

enum { VERTEX_BYTES = 16, LOAD_MAX = 64 };

void htx_f3d_load_vertices(htx_f3d *f3d, htx_f3d_vertex_kernel *kernel, uint32_t segmented,
                           uint32_t first, uint32_t count)
{
    htx_gbi *gbi = f3d->gbi;
    const htx_memory *memory = &gbi->output.rdp->memory;
    uint32_t address = dma_address(resolve_segment(gbi, segmented));
    htx_f3d_load load = {.first = first, .count = count};

    /* The kernel reads whole vectors, so at the end of RDRAM it gets a copy. */
    if (RARELY(address + LOAD_MAX * VERTEX_BYTES > memory->size)) {
        uint32_t copy[LOAD_MAX * VERTEX_BYTES / 4] = {0};
        load.bytes = (const uint8_t *)copy;
        if (fetch_structure(gbi, segmented, copy, count * VERTEX_BYTES))
            kernel(&f3d->view, &f3d->vertices, &load);
        return;
    }
    output_settle(&gbi->output, address, count * VERTEX_BYTES);
    load.bytes = memory->rdram + address;
    load.byte_swapped = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !memory->swizzle;
    kernel(&f3d->view, &f3d->vertices, &load);
}

bool htx_f3d_check_vertex(htx_f3d *f3d, uint32_t twice_slot)
{
    uint32_t slot = twice_slot / 2;
    if (twice_slot % 2)
        return htx_f3d_refuse(f3d, "a vertex's index is odd");
    if (slot < FIRST_CUT && !(f3d->vertices.code[slot] & NEVER_LOADED))
        return true;
    htx_output_fail(&f3d->gbi->output, HTX_ERR_COMMAND, "vertex %u has not been loaded", slot);
    return false;
}

bool htx_f3d_check_corners(htx_f3d *f3d, uint32_t indices)
{
    uint32_t first = field(indices, 16, 8);
    if (field(indices, 0, 24) == first * 0x010101 && first % 2 == 0 && first / 2 < slot_count(f3d))
        return false;
    return htx_f3d_check_vertex(f3d, first) && htx_f3d_check_vertex(f3d, field(indices, 8, 8)) &&
           htx_f3d_check_vertex(f3d, field(indices, 0, 8));
}

void htx_f3d_modify_vertex(htx_f3d *f3d, uint32_t slot, uint32_t offset, uint32_t word)
{
    enum { FIRST_OFFSET = 0x10 };
    static const uint8_t fields[4] = {CORNER_COLOR, CORNER_ST, CORNER_XY, CORNER_Z};
    if ((offset & ~12U) == FIRST_OFFSET)
        f3d->vertices.corner[fields[(offset - FIRST_OFFSET) / 4]][slot] = word;
    else
        htx_f3d_refuse(f3d, "it names none of the four fields of a vertex");
}
