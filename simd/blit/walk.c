#include "simd/blit/walk.h"

void KERNEL(walk_ahead)(walked_rows *walked, const htx_primitive *primitive, int32_t y)
{
    enum { GROUPS = TABLE_ROWS / ROW_GROUP };
    edge_setup edges[GROUPS];
    end_table *table = &walked->table;
    size_t row = 0;
    for (size_t owner = 0;; y = first_row_of(primitive), owner++) {
        set_up_edges(primitive, spare_bits(walked->state), &edges[owner]);
        for (; y < end_row_of(primitive) && row < TABLE_ROWS; y += ROW_GROUP, row += ROW_GROUP) {
            table->owner.row[row] = (int16_t)(owner * sizeof *edges);
            for (size_t i = 0; i < ROW_GROUP; i++)
                table->y.row[row + i] = (int16_t)(y + (int32_t)i);
        }
        if (row == TABLE_ROWS || ++primitive == walked->end || primitive->rectangle)
            break;
    }
    walked->next = 0;
    walked->count = row;
    for (; row % LANES; row++)
        table->owner.row[row] = table->y.row[row] = 0;
    KERNEL(walk_ends)(edges, walked->state, row, table);
}
