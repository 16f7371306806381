/* The stage: where models land, in what order, and how their faces look. */
#include "tests/unit/scene/stage.h"

TestSuite(stage, .init = set_up, .fini = tear_down);

/* --- World coordinates --- */

enum { CLUSTERS = 12 };
static htx_cluster tree[CLUSTERS];
static int parent_of[CLUSTERS], reports;

/* Takes the point itself up the tree, a turn at a time, with no matrix. */
static void expect_world(const htx_cluster *cluster, const htx_object *object,
                         const htx_vec3 *world)
{
    static const char *const orders[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
    for (size_t i = 0; i < object->mesh->vertex_count; i++) {
        double x = corners[i].x, y = corners[i].y, z = corners[i].z;
        for (int at = (int)(cluster - tree); at >= 0; at = parent_of[at]) {
            for (const char *axis = orders[tree[at].order]; *axis; axis++) {
                htx_vec3 angles = tree[at].angle;
                double angle = *axis == 'x' ? angles.x : *axis == 'y' ? angles.y : angles.z;
                double *u = *axis == 'x' ? &y : *axis == 'y' ? &z : &x;
                double *v = *axis == 'x' ? &z : *axis == 'y' ? &x : &y;
                double radius = hypot(*u, *v), bearing = atan2(*v, *u) + angle;
                *u = radius * cos(bearing);
                *v = radius * sin(bearing);
            }
            x += tree[at].position.x, y += tree[at].position.y, z += tree[at].position.z;
        }
        cr_assert_lt(hypot(hypot(world[i].x - x, world[i].y - y), world[i].z - z), 2e-5);
    }
    reports++;
}

static htx_vec3 random_vector(uint64_t *seed, float reach)
{
    htx_vec3 vector = {.x = scene_random_between(seed, -reach, reach)};
    vector.y = scene_random_between(seed, -reach, reach);
    vector.z = scene_random_between(seed, -reach, reach);
    return vector;
}

Test(stage, reports_world_coordinates)
{
    const htx_object second = {.mesh = &square}, first = {.mesh = &square, .next = &second};
    for (uint64_t round = 0, seed = 1; round < 30; round++) {
        for (int i = 0; i < CLUSTERS; i++) {
            tree[i] = (htx_cluster){.object = &first, .on_world = expect_world};
            tree[i].position = random_vector(&seed, 2);
            tree[i].angle = random_vector(&seed, 20);
            tree[i].order = (htx_rotation_order)scene_random(&seed, 6);
            parent_of[i] = i ? (int)scene_random(&seed, (uint32_t)i) : -1;
            if (i) {
                tree[i].next = tree[parent_of[i]].child;
                tree[parent_of[i]].child = &tree[i];
            }
        }
        assert_ok(context, htx_stage_add_model(stage, tree));
    }
    cr_assert_eq(reports, 30 * CLUSTERS * 2);
}

Test(stage, projects_to_exact_pixels)
{
    add_square(RED, 0);
    show();
    cr_assert_eq(count_color(RED), 32 * 32);
    cr_assert_eq(color_at(16, 16), RED);
    cr_assert_eq(color_at(47, 47), RED);

    htx_stage_sprite sprite;
    cr_assert(htx_stage_project(stage, (htx_vec3){1, 0.5F, -1}, &sprite));
    cr_assert_float_eq(sprite.x, 32 + 64.0 / 5, 1e-4);
    cr_assert_float_eq(sprite.y, 32 - 32.0 / 5, 1e-4);
    cr_assert_eq(sprite.bucket, 2048);
    cr_assert_not(htx_stage_project(stage, (htx_vec3){0, 0, 3.5F}, &sprite));
}

/* --- Draw order --- */

Test(stage, paints_far_to_near_with_sprites_among_faces)
{
    for (int first = 0; first < 3; first++) {
        for (int i = first; i < first + 3; i++) {
            htx_stage_sprite sprite = {.width = 12, .height = 12, .paint.color = GREEN};
            cr_assert(htx_stage_project(stage, (htx_vec3){0}, &sprite));
            if (i % 3 == 0)
                assert_ok(context, htx_stage_add_sprite(stage, &sprite));
            else if (i % 3 == 1)
                add_square(BLUE, -0.1F);
            else
                add((htx_object){.paint.color = RED}, (htx_cluster){.position = {-0.7F, 0, 0.1F}});
        }
        cr_assert_eq(shown_in_middle(), RED);
        cr_assert_eq(color_at(40, 40), GREEN);
        cr_assert_eq(color_at(45, 45), BLUE);
    }
}

Test(stage, paints_a_bucket_in_the_order_of_the_tree)
{
    /* Each is a little to the right of the one before, which must show as a stripe. */
    htx_object objects[4];
    for (uint32_t i = 0; i < 4; i++)
        objects[i] = (htx_object){.mesh = &square, .paint.color = i + 1};
    objects[2].next = &objects[3];
    htx_cluster child = {.position.x = 0.25F, .object = &objects[1]};
    htx_cluster after = {.position.x = 0.5F, .object = &objects[2]};
    htx_cluster root = {.object = &objects[0], .child = &child, .next = &after};
    assert_ok(context, htx_stage_add_model(stage, &root));
    show();
    cr_assert_eq(color_at(18, MIDDLE), 1);
    cr_assert_eq(color_at(22, MIDDLE), 2);
    cr_assert_eq(color_at(26, MIDDLE), 4);
}

Test(stage, sorts_by_the_chosen_depth)
{
    /* The tilted square reaches from -0.7 to 0.7. */
    static const struct {
        float z;
        htx_sort_key key;
        int front;
    } cases[] = {{0.5F, HTX_SORT_NEAREST, RED},    {0.8F, HTX_SORT_NEAREST, BLUE},
                 {-0.1F, HTX_SORT_MEAN, RED},      {0.1F, HTX_SORT_MEAN, BLUE},
                 {-0.5F, HTX_SORT_FARTHEST, BLUE}, {-9, HTX_SORT_FARTHEST, RED}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        add((htx_object){.paint.color = RED, .sort_key = cases[i].key},
            (htx_cluster){.angle.y = 0.785F});
        add_square(BLUE, cases[i].z);
        cr_assert_eq(shown_in_middle(), cases[i].front);
    }
}

/* --- Joints --- */

/* The number of black pixels that are not open to the screen's border. */
static int count_holes(void)
{
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE;
            bool is_open = x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0;
            for (int k = 0; k < 9 && !is_open; k++)
                is_open = color_at(x + k % 3 - 1, y + k / 3 - 1) == 1;
            if (is_open && color_at(x, y) == 0)
                picture[y][x][2] = spreading = true;
        }
    }
    return count_color(0);
}

Test(stage, leaves_no_gap_or_overlap_at_a_moving_joint)
{
    /* Half transparency would show a pixel that is painted twice. */
    const htx_paint paint = {.color = 0x808080, .mode = HTX_DRAW_HALF_TRANSPARENT};
    htx_cluster forearm = {0}, arm = {.position.x = -1.5F, .child = &forearm};
    const htx_anchor anchors[] = {
        {&arm, &square, 3}, {&arm, &square, 2}, {&forearm, &square, 1}, {&forearm, &square, 0}};
    const htx_mesh patch = {.quads = &one_quad, .vertex_count = 4, .quad_count = 1};
    const htx_object limb = {.mesh = &square, .paint = paint};
    const htx_object elbow = {.mesh = &patch, .paint = paint, .anchors = anchors, .next = &limb};
    arm.object = &elbow;
    forearm.object = &limb;

    view.eye.z = 7;
    begin();
    uint64_t seed = 1;
    for (int step = 0; step < 200; step++) {
        forearm.position = random_vector(&seed, 0.1F);
        forearm.position.x += 3;
        forearm.angle = random_vector(&seed, 0.4F);
        arm.angle = random_vector(&seed, 0.2F);
        assert_ok(context, htx_stage_add_model(stage, &arm));
        show();
        cr_assert_eq(color_at(MIDDLE, MIDDLE), 0x404040, "step %d", step);
        cr_assert_eq(count_color(0) + count_color(0x404040), SIDE * SIDE, "step %d", step);
        cr_assert_eq(count_holes(), 0, "step %d", step);
    }
}

/* --- Culling and clipping --- */

Test(stage, culls_backs_unless_two_sided)
{
    add((htx_object){.paint.color = RED}, (htx_cluster){.angle.y = 3});
    cr_assert_eq(shown_in_middle(), 0);
    add((htx_object){.paint.color = RED, .two_sided = true, .shading = HTX_FLAT},
        (htx_cluster){.angle.y = 3.14159F});
    cr_assert_eq(shown_in_middle(), RED);
}

Test(stage, clips_at_the_near_plane)
{
    /* A floor 0.25 below the eye, from behind it to 1.5 ahead: rows 42.7 to 48 are left. */
    add((htx_object){.paint.color = RED},
        (htx_cluster){.position = {0, -0.25F, 3.5F}, .angle.x = -1.5707963F});
    add_square(BLUE, 3.5F);
    show();
    cr_assert_eq(count_color(RED), 5 * SIDE);
    cr_assert_eq(color_at(0, 43), RED);
    cr_assert_eq(count_color(BLUE), 0);
}

Test(stage, fills_the_screen_from_inside_a_closed_mesh)
{
    htx_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (htx_vec3){i & 1 ? 3 : -3, i & 2 ? 3 : -3, i & 4 ? 3 : -3};
    static const htx_quad walls[] = {{{0, 1, 3, 2}}, {{4, 6, 7, 5}}, {{0, 4, 5, 1}},
                                     {{2, 3, 7, 6}}, {{0, 2, 6, 4}}, {{1, 5, 7, 3}}};
    const htx_mesh room = {points, NULL, walls, 8, 6};
    for (uint64_t step = 0, seed = 1; step < 100; step++) {
        add((htx_object){&room, .paint = {.color = 0x808080, .mode = HTX_DRAW_HALF_TRANSPARENT}},
            (htx_cluster){.position = {0.5F, 0, 4}, .angle = random_vector(&seed, 4)});
        show();
        cr_assert_eq(count_color(0x404040), SIDE * SIDE);
    }
}

/* --- Faces --- */

Test(stage, lights_flat_and_gouraud_faces)
{
    assert_ok(context, htx_stage_set_light(stage, (htx_vec3){0, 4, 3}, 0.5F));
    add((htx_object){.paint.color = 200, .shading = HTX_FLAT}, (htx_cluster){0});
    cr_assert_eq(shown_in_middle(), 160);

    const htx_vec3 lit = {0, 0.8F, 0.6F}, dark = {0, -0.6F, 0.8F};
    const htx_mesh rounded = {corners, (htx_vec3[]){lit, dark, dark, lit}, &one_quad, 4, 1};
    add((htx_object){&rounded, .paint.color = 200, .shading = HTX_GOURAUD}, (htx_cluster){0});
    show();
    for (int y = 16; y < 48; y++)
        cr_assert_float_eq(color_at(20, y), 200 - 100 * (y + 0.5 - 16) / 32, 1);
}

Test(stage, has_every_draw_mode)
{
    show_over_blue((htx_paint){.color = 0x800000, .mode = HTX_DRAW_SHADOW});
    cr_assert_eq(color_at(MIDDLE, MIDDLE), 0x000040);
    show_over_blue((htx_paint){.color = 0x800000, .mode = HTX_DRAW_HALF_LUMINANCE});
    cr_assert_eq(color_at(MIDDLE, MIDDLE), 0x400000);
    show_over_blue((htx_paint){.color = 0x800000, .mode = HTX_DRAW_HALF_TRANSPARENT});
    cr_assert_eq(color_at(MIDDLE, MIDDLE), 0x400040);
    show_over_blue((htx_paint){.color = RED, .mode = HTX_DRAW_MESH});
    for (int i = 0; i < 64; i++)
        cr_assert_eq(color_at(24 + i % 8, 24 + i / 8), (i % 8 + i / 8) % 2 ? RED : 0x000080);
}

Test(stage, draws_wireframes)
{
    add((htx_object){.paint.color = RED, .wireframe = true}, (htx_cluster){0});
    cr_assert_eq(shown_in_middle(), 0);
    cr_assert_float_eq(count_color(RED), 4 * 32, 4);
    for (int side = -1; side < 2; side += 2) {
        add((htx_object){.paint.color = RED, .wireframe = true},
            (htx_cluster){.position.x = 2.5F * (float)side});
        show();
        cr_assert_float_eq(count_color(RED), 32 + 2 * 8, 3);
    }
}

/* --- Refusals --- */

static void assert_model_refused(const htx_cluster *root, htx_status status, const char *words)
{
    assert_refused(context, htx_stage_add_model(stage, root), status, words);
    cr_assert_eq(shown_in_middle(), 0);
}

Test(stage, refuses_cycles)
{
    htx_object object = {.mesh = &square, .paint.color = RED};
    htx_cluster child = {0}, root = {.object = &object, .child = &child};
    child.child = &root;
    assert_model_refused(&root, HTX_ERR_ARGUMENT, "cluster 0: it is reached twice");
    child = (htx_cluster){.next = &child};
    assert_model_refused(&root, HTX_ERR_ARGUMENT, "cluster 1: it is reached twice");
    root.child = NULL;
    object.next = &object;
    assert_model_refused(&root, HTX_ERR_ARGUMENT, "objects form a cycle");

    static htx_cluster chain[HTX_MODEL_CLUSTERS_MAX + 1];
    for (size_t i = 0; i < HTX_MODEL_CLUSTERS_MAX; i++)
        chain[i].child = &chain[i + 1];
    assert_ok(context, htx_stage_add_model(stage, chain + 1));
    assert_model_refused(chain, HTX_ERR_LIMIT, "over 1024 clusters");
}

static void assert_object_refused(htx_object bad, const char *words)
{
    const htx_object good = {.mesh = &square, .paint.color = RED, .next = &bad};
    tree[0] = (htx_cluster){.object = &good};
    assert_model_refused(tree, HTX_ERR_ARGUMENT, words);
}

Test(stage, refuses_indices_out_of_range)
{
    htx_mesh mesh = square;
    mesh.vertex_count = 3;
    assert_object_refused((htx_object){.mesh = &mesh},
                          "cluster 0, object 1: quad 0: it names a vertex");
    assert_object_refused((htx_object){&square, .anchors = &(htx_anchor){tree, &square, 4}},
                          "anchor 0: the mesh has no vertex 4");
    assert_object_refused((htx_object){&square, .anchors = &(htx_anchor){tree + 1, &square, 0}},
                          "not in the model");
    assert_object_refused((htx_object){0}, "lacks its mesh");
    assert_object_refused((htx_object){&square, .shading = HTX_GOURAUD}, "needs its normal");
    assert_object_refused((htx_object){&square, .shading = (htx_shading)3}, "shading");
    assert_object_refused((htx_object){&square, .paint.mode = (htx_draw_mode)5}, "draw mode 5");
    mesh.vertices = (htx_vec3[3]){{.x = INFINITY}};
    assert_object_refused((htx_object){.mesh = &mesh}, "not a number");
    assert_model_refused(&(htx_cluster){.order = (htx_rotation_order)6}, HTX_ERR_ARGUMENT,
                         "order 6");
    assert_model_refused(&(htx_cluster){.angle.y = NAN}, HTX_ERR_ARGUMENT, "not a number");
}

Test(stage, refuses_bad_textures_and_sprites)
{
    htx_stage_texture texture = {.image = {TEXELS, 64, 33, HTX_RGBA, HTX_16BIT}};
    const htx_object object = {&square, .paint.texture = &texture};
    assert_object_refused(object, "33 rows, and TMEM holds 32");
    texture.image.width = 0;
    assert_object_refused(object, "0x33");
    texture.image.format = HTX_YUV;
    assert_object_refused(object, "not supported");

    texture = (htx_stage_texture){{TEXELS, 8, 8, HTX_CI, HTX_8BIT}, HTX_RDRAM_MAX - 8};
    htx_stage_sprite sprite = {.x = NAN, .bucket = 4096, .paint.texture = &texture};
    assert_refused(context, htx_stage_add_sprite(stage, &sprite), HTX_ERR_ADDRESS, "sprite: TLUT");
    sprite.paint.texture = NULL;
    assert_refused(context, htx_stage_add_sprite(stage, &sprite), HTX_ERR_ARGUMENT, "bucket 4096");
    sprite.bucket = 0;
    assert_refused(context, htx_stage_add_sprite(stage, &sprite), HTX_ERR_ARGUMENT, "not a number");
}

Test(stage, refuses_bad_frames)
{
    assert_refused(context, htx_stage_set_light(stage, (htx_vec3){0}, 0), HTX_ERR_ARGUMENT,
                   "light");
    view.up = view.eye;
    assert_refused(context, htx_stage_begin(stage, &screen, &view), HTX_ERR_ARGUMENT, "in line");
    view.scale = 0;
    assert_refused(context, htx_stage_begin(stage, &screen, &view), HTX_ERR_ARGUMENT, "scale");
    view.near_z = 0;
    assert_refused(context, htx_stage_begin(stage, &screen, &view), HTX_ERR_ARGUMENT, "near_z");
    assert_refused(context, htx_stage_begin(stage, &(htx_image){0}, &view), HTX_ERR_ARGUMENT,
                   "RGBA16");
    assert_refused(context, htx_stage_flush(stage), HTX_ERR_ARGUMENT, "no frame");
}

Test(stage, refuses_more_than_it_holds)
{
    htx_stage_destroy(stage);
    assert_refused(context,
                   htx_stage_create(context, &(htx_stage_desc){.buckets = 1 << 17}, &stage),
                   HTX_ERR_LIMIT, "past the limits");
    assert_ok(context, htx_stage_create(context, &(htx_stage_desc){.faces_max = 1}, &stage));
    begin();
    add_square(RED, 0);
    assert_refused(context, htx_stage_add_sprite(stage, &(htx_stage_sprite){0}), HTX_ERR_LIMIT,
                   "full");
    assert_refused(
        context,
        htx_stage_add_model(stage, &(htx_cluster){.object = &(htx_object){.mesh = &square}}),
        HTX_ERR_LIMIT, "full");
    cr_assert_eq(shown_in_middle(), RED);
}
