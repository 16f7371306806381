#include "simd/blit/walk.h"

void KERNEL(walk_ahead)(walked_rows *walked, const htx_primitive *primitive, int32_t y)
{
    enum { GROUPS = TABLE_ROWS / ROW_GROUP };
    const uint64_t each = UINT64_C(0x0001000100010001);
    uint64_t numbers;
    memcpy(&numbers, (const uint16_t[]){0, 1, 2, 3}, sizeof numbers);
    edge_setup edges[GROUPS];
    end_table *table = &walked->table;
    size_t row = 0;
    for (size_t owner = 0;; y = first_row_of(primitive), owner++) {
        set_up_edges(primitive, spare_bits(walked->state), &edges[owner]);
        for (; y < end_row_of(primitive) && row < TABLE_ROWS; y += ROW_GROUP, row += ROW_GROUP) {
            table->owner.row[row] = (int16_t)(owner * sizeof *edges);
            memcpy(table->y.row + row, &(uint64_t){(uint64_t)y * each + numbers}, sizeof numbers);
        }
        if (row == TABLE_ROWS || ++primitive == walked->end || primitive->rectangle)
            break;
    }
    walked->next = 0;
    walked->count = row;
    for (; row % LANES; row += ROW_GROUP) {
        table->owner.row[row] = 0;
        memset(table->y.row + row, 0, sizeof numbers);
    }
    KERNEL(walk_ends)(edges, walked->state, row, table);
}
