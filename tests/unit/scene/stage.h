/* A stage with a small screen, for each file of tests that includes this. */
#ifndef TESTS_UNIT_SCENE_STAGE_H
#define TESTS_UNIT_SCENE_STAGE_H

#include "tests/support/scene.h"

#include <halftexel/stage.h>

#include <math.h>

enum { SIDE = 64, MIDDLE = SIDE / 2, TEXELS = 1 << 20, TLUT = 2 << 20 };
enum { RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, WHITE = 0xFFFFFF };

static htx_context *context;
static htx_stage *stage;
static htx_view view;
static const htx_image screen = {0, SIDE, SIDE, HTX_RGBA, HTX_32BIT};
static uint8_t picture[SIDE][SIDE][4];

/* From the first view, this covers pixels 16 to 47 each way. */
static const htx_vec3 corners[] = {{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}};
static const htx_quad one_quad = {{0, 1, 2, 3}};
static const htx_mesh square = {corners, NULL, &one_quad, 4, 1};

static inline void begin(void)
{
    static const uint8_t black[sizeof picture];
    assert_ok(context, htx_write_rdram(context, 0, black, sizeof black));
    assert_ok(context, htx_stage_begin(stage, &screen, &view));
}

static inline void set_up(void)
{
    context = context_of((htx_desc){0});
    assert_ok(context, htx_stage_create(context, NULL, &stage));
    view = (htx_view){.eye = {0, 0, 4}, .up = {0, 1, 0}, .scale = 64, .near_z = 1, .far_z = 9};
    begin();
}

static inline void tear_down(void)
{
    htx_stage_destroy(stage);
    htx_destroy(context);
}

static inline void add(htx_object object, htx_cluster cluster)
{
    object.mesh = object.mesh ? object.mesh : &square;
    cluster.object = &object;
    assert_ok(context, htx_stage_add_model(stage, &cluster));
}

static inline void add_square(uint32_t color, float z)
{
    add((htx_object){.paint.color = color}, (htx_cluster){.position.z = z});
}

/* Reads the frame into `picture`, and begins the next. */
static inline void show(void)
{
    assert_ok(context, htx_stage_flush(stage));
    assert_ok(context, htx_read_rgba8(context, &screen, picture[0][0], sizeof picture[0]));
    begin();
}

static inline int color_at(int x, int y)
{
    return picture[y][x][0] << 16 | picture[y][x][1] << 8 | picture[y][x][2];
}

static inline int shown_in_middle(void)
{
    show();
    return color_at(MIDDLE, MIDDLE);
}

static inline int count_color(int color)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        count += color_at(i % SIDE, i / SIDE) == color;
    return count;
}

static inline void show_over_blue(htx_paint paint)
{
    add_square(0x000080, -1);
    add((htx_object){.face_paints = &paint}, (htx_cluster){0});
    show();
}

#endif
