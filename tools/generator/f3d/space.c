/* Viewports, matrices and vertices. All in integers, so that every host makes the same lists. */
#include "author.h"

enum { ONE = 1 << 16 };

typedef struct matrix {
    int32_t at_15_16[4][4]; /* row vectors: the last row translates */
} matrix;

static const matrix identity = {{{ONE}, {0, ONE}, {0, 0, ONE}, {0, 0, 0, ONE}}};

static uint32_t store_matrix(author *a, matrix m)
{
    builder *b = a->b;
    for (uint32_t spoiled = wild(b) ? (uint32_t)ONE_OF(b, 1, 1, 3, 24) : 0; spoiled; spoiled--) {
        uint32_t cell = below(b, 16);
        m.at_15_16[cell / 4][cell % 4] = any_magnitude(b, chance(b, 50) ? 32 : 19);
    }
    uint32_t words[16];
    for (uint32_t i = 0; i < 8; i++) {
        const int32_t *two = &m.at_15_16[i / 2][i % 2 * 2];
        words[i] = halves_of(two[0] >> 16, two[1] >> 16);
        words[8 + i] = halves_of(two[0], two[1]);
    }
    return gen_store(a, words, COUNT_OF(words));
}

/* From a quaternion of small integers. */
static matrix any_turn(builder *b, int32_t scale_15_16)
{
    int64_t q[4] = {between(b, 1, 30)};
    for (size_t i = 1; i < 4; i++)
        q[i] = chance(b, 20) ? 0 : between(b, -30, 30);
    int64_t norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    matrix m = identity;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        int64_t along = 2 * (q[0] * q[0] + q[i + 1] * q[i + 1]) - norm;
        int64_t shared = 2 * q[i + 1] * q[j + 1];
        int64_t twist = 2 * q[0] * q[k + 1];
        m.at_15_16[i][i] = (int32_t)(along * scale_15_16 / norm);
        m.at_15_16[i][j] = (int32_t)((shared + twist) * scale_15_16 / norm);
        m.at_15_16[j][i] = (int32_t)((shared - twist) * scale_15_16 / norm);
    }
    return m;
}

static matrix any_projection(author *a)
{
    matrix m = identity;
    if (a->flat_view) {
        m.at_15_16[0][0] = ONE / a->half_width_10_2;
        m.at_15_16[1][1] = ONE / a->half_height_10_2;
        m.at_15_16[2][2] = ONE / 1024;
        return m;
    }
    int64_t front = a->near_plane;
    int64_t back = a->far_plane;
    m.at_15_16[1][1] = between(a->b, ONE, 3 * ONE);
    m.at_15_16[0][0] = m.at_15_16[1][1] / 4 * 3;
    m.at_15_16[2][2] = (int32_t)((front + back) * ONE / (front - back));
    m.at_15_16[3][2] = (int32_t)(2 * front * back * ONE / (front - back));
    m.at_15_16[2][3] = -ONE;
    m.at_15_16[3][3] = 0;
    return m;
}

static void choose_viewport(author *a)
{
    builder *b = a->b;
    bool fitted = chance(b, 50);
    int32_t width = fitted ? (int32_t)b->image.width : ONE_OF(b, 64, 128, 320, 320, 640);
    int32_t height = fitted ? (int32_t)b->image.height : ONE_OF(b, 64, 128, 240, 240, 480);
    a->half_width_10_2 = 2 * width;
    a->half_height_10_2 = 2 * height;
    int32_t fields[8] = {2 * width, 2 * height, 511, 0, 2 * width, 2 * height, 511, 0};
    if (chance(b, 60)) {
        fields[4] = 2 * (int32_t)b->image.width;
        fields[5] = 2 * (int32_t)b->image.height + 4 * (int32_t)b->top;
    }
    if (chance(b, 5))
        fields[below(b, 2)] *= -1;
    for (uint32_t spoiled = wild(b) ? 4 : 0; spoiled; spoiled--) {
        uint32_t field = below(b, 8);
        fields[field] = any_magnitude(b, 16);
    }
    uint32_t words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = halves_of(fields[2 * i], fields[2 * i + 1]);
    gen_put_list(a, 0x03, 0xDC, a->dialect.family == EX2 ? 0x080008 : 0x800010,
                 gen_store(a, words, COUNT_OF(words)));
}

static void choose_clip_ratio(author *a)
{
    builder *b = a->b;
    int32_t ratio = between(b, 1, 6);
    for (uint32_t side = 0; side < 4; side++) {
        int32_t limit = wild(b) ? between(b, 1, 40) : ratio;
        gen_move_word(a, CLIP_WORD, 4 + 8 * side, halves_of(0, side < 2 ? limit : -limit));
    }
}

void gen_choose_view(author *a)
{
    builder *b = a->b;
    a->flat_view = chance(b, a->topic == GEN_TRI_EDGE ? 80 : a->topic == GEN_LINES ? 40 : 10);
    a->near_plane = ONE_OF(b, 1, 10, 10, 50, 100, 300);
    a->far_plane = a->near_plane + ONE_OF(b, 200, 1000, 1000, 5000, 20000);
    choose_viewport(a);
    if (chance(b, a->topic == GEN_CLIP_SIDE ? 90 : 25))
        choose_clip_ratio(a);
    int32_t normalize = a->flat_view ? 0xFFFF : 2 * ONE / (a->near_plane + a->far_plane);
    if (chance(b, 95))
        gen_move_word(a, NORMALIZE_WORD, 0, (uint32_t)or_wild(b, normalize, 17) & 0xFFFF);
    gen_put_matrix(a, PROJECTION | LOAD, store_matrix(a, any_projection(a)));
    gen_place_object(a);
}

static int32_t any_distance(author *a)
{
    builder *b = a->b;
    if (!chance(b, a->topic == GEN_CLIP_DEPTH ? 90 : 10))
        return between(b, 2 * a->near_plane, (2 * a->near_plane + a->far_plane) / 2 + 300);
    return chance(b, 65) ? between(b, 0, 3 * a->near_plane + 20) : a->far_plane;
}

void gen_place_object(author *a)
{
    builder *b = a->b;
    matrix m = identity;
    if (a->flat_view) {
        a->distance = 1;
        a->radius = a->half_width_10_2 * (chance(b, 15) ? 4 : 1);
    } else {
        bool wide = chance(b, a->topic == GEN_CLIP_SIDE ? 85 : 10);
        int32_t shrink = ONE_OF(b, 1, 1, 1, 4, 16);
        a->distance = any_distance(a);
        a->radius = (a->distance + 20) * shrink / ONE_OF(b, 2, 3, 4, 8, 30) * (wide ? 4 : 1) + 1;
        m = any_turn(b, ONE / shrink);
        int32_t reach = a->distance / (wide || a->topic == GEN_CULL_DL ? 1 : 6);
        for (size_t axis = 0; axis < 3; axis++) {
            int32_t whole = axis < 2 ? between(b, -reach, reach) : -a->distance;
            m.at_15_16[3][axis] = whole * ONE + between(b, 0, ONE - 1);
        }
    }
    gen_put_matrix(a, LOAD, store_matrix(a, m));
}

/* A joint: it leaves the object about where it was. */
static uint32_t store_joint(author *a)
{
    builder *b = a->b;
    matrix m = any_turn(b, chance(b, 70) ? ONE : between(b, ONE / 2, 3 * ONE / 2));
    for (size_t axis = 0; axis < 3; axis++)
        m.at_15_16[3][axis] = any_magnitude(b, 22);
    return store_matrix(a, m);
}

static void push(author *a, uint32_t count)
{
    enum { PUSHES_MAX = 24 }; /* past the end of the stack, but not of the room for it */
    uint32_t joint = store_joint(a);
    for (; count && a->pushes < PUSHES_MAX; count--, a->pushes++)
        gen_put_matrix(a, PUSH | (chance(a->b, 5) ? LOAD : 0), joint);
}

static void pop(author *a, uint32_t count)
{
    if (!a->skippable)
        a->pushes -= at_most(count, a->pushes);
    if (a->dialect.family == EX2)
        gen_put_list(a, 0, 0xD8, 0x380002, 64 * count);
    else
        for (; count; count--)
            gen_put_list(a, 0xBD, 0, 0, 0);
}

void gen_change_matrices(author *a)
{
    builder *b = a->b;
    switch (below(b, a->topic == GEN_MATRICES ? 12 : 9)) {
    case 0:
    case 1: gen_place_object(a); break;
    case 2: gen_put_matrix(a, 0, store_joint(a)); break;
    case 3:
    case 4: push(a, 1); break;
    case 5:
    case 6: pop(a, chance(b, 80) ? 1 : 2 + below(b, 12)); break;
    case 7: {
        matrix m = any_projection(a);
        m.at_15_16[3][3] += a->flat_view ? 0 : a->distance * ONE;
        gen_force_matrix(a, store_matrix(a, m));
        break;
    }
    case 8: {
        uint32_t offset = 4 * below(b, 16);
        int32_t high = any_magnitude(b, offset < 32 ? 3 : 16);
        gen_move_word(a, MATRIX_WORD, offset, halves_of(high, any_magnitude(b, 3)));
        break;
    }
    case 9: push(a, (uint32_t)between(b, 8, 20)); break;
    case 10: choose_viewport(a); break;
    default: {
        uint32_t flags = PROJECTION | (chance(b, 20) ? PUSH : 0);
        gen_put_matrix(a, flags, store_joint(a));
    }
    }
}

/* Often a coordinate of the vertex before, or nearly: that makes level edges, ties and slivers. */
static void place_vertex(author *a, int32_t position[3])
{
    builder *b = a->b;
    uint32_t closeness = a->topic == GEN_TRI_EDGE || a->topic == GEN_LINES ? 45 : 6;
    int32_t radius = (int32_t)at_most((uint32_t)a->radius, INT16_MAX);
    for (size_t axis = 0; axis < 3; axis++) {
        int32_t reach = !a->flat_view || !axis ? radius : axis == 1 ? a->half_height_10_2 : 1000;
        if (chance(b, closeness))
            position[axis] += chance(b, 50) ? 0 : any_magnitude(b, 5);
        else
            position[axis] = between(b, -reach, reach);
        position[axis] = chance(b, 25) ? or_wild(b, position[axis], 16) : position[axis];
    }
}

void gen_load_vertices(author *a)
{
    builder *b = a->b;
    uint32_t room = a->dialect.vertices;
    uint32_t count = chance(b, 15) ? room : 1 + below(b, chance(b, 70) ? 10 : room);
    count = !a->loaded && count < 3 ? 3 : count;
    uint32_t first = chance(b, 40) ? 0 : below(b, room - count + 1);
    uint32_t texture_bits = (uint32_t)ONE_OF(b, 10, 12, 12, 14, 16);
    uint32_t words[4 * 64];
    int32_t position[3] = {0};
    for (uint32_t *vertex = words; vertex < words + 4 * count; vertex += 4) {
        place_vertex(a, position);
        int32_t s = or_wild(b, (int32_t)any(b) >> (32 - texture_bits), 16);
        vertex[0] = halves_of(position[0], position[1]);
        vertex[1] = halves_of(position[2], or_wild(b, 0, 16));
        vertex[2] = halves_of(s, (int32_t)any(b) >> (32 - texture_bits));
        vertex[3] = chance(b, 90) ? any(b) : (uint32_t)ONE_OF(b, 0, -1, 0x7F0000FF, -0x7F7F7F01);
    }
    gen_put_vertices(a, first, count, gen_store(a, words, 4 * count));
}
