/* A jointed, lit model among 2D sprites. Its elbows and knees are connecting objects. */
#include "example.h"

#include <halftexel/stage.h>

#include <math.h>

enum { SKY = 0x100000, TILES = 0x101000, STAR = 0x102000, STARS = 14, REFINEMENTS = 3 };
enum { STEEL = 0xD8E0F0, ORANGE = 0xFF8830, RUBBER = 0x485070 };

/* A box that hangs from its origin. Corners 0 to 3 are at its foot, and 4 to 7 above them. */
static const htx_vec3 corners[] = {{-.1F, -.4F, .1F},  {.1F, -.4F, .1F}, {.1F, -.4F, -.1F},
                                   {-.1F, -.4F, -.1F}, {-.1F, 0, .1F},   {.1F, 0, .1F},
                                   {.1F, 0, -.1F},     {-.1F, 0, -.1F}};
static const htx_quad sides[] = {{{4, 0, 1, 5}}, {{5, 1, 2, 6}}, {{6, 2, 3, 7}},
                                 {{7, 3, 0, 4}}, {{4, 5, 6, 7}}, {{3, 2, 1, 0}}};
static const htx_mesh box = {
    .vertices = corners, .quads = sides, .vertex_count = 8, .quad_count = 6};
static const htx_mesh sleeve = {.quads = sides, .vertex_count = 8, .quad_count = 4};

/* The rounded parts are that box, stretched to these sizes and refined. */
enum { BODY, HEAD, EYE, PAW, SHADOW, PARTS };
static const htx_vec3 sizes[PARTS] = {
    {1.3F, 1.5F, 1}, {1.3F, .9F, 1}, {.2F, .3F, .1F}, {.45F, .4F, .55F}, {2, 0, 1.6F}};
static const htx_paint paints[PARTS] = {{.color = ORANGE},
                                        {.color = STEEL},
                                        {.color = 0x102040},
                                        {.color = ORANGE},
                                        {.mode = HTX_DRAW_SHADOW}};
static htx_mesh *meshes[PARTS];
static htx_object parts[PARTS];

static const htx_stage_texture sky = {
    .image = {.address = SKY, .width = 1, .height = 240, .format = HTX_RGBA, .size = HTX_32BIT}};
static const htx_stage_texture tiles = {
    .image = {.address = TILES, .width = 8, .height = 8, .format = HTX_RGBA, .size = HTX_32BIT}};
static const htx_stage_texture star = {
    .image = {.address = STAR, .width = 16, .height = 16, .format = HTX_RGBA, .size = HTX_32BIT}};

static htx_status make_art(htx_context *context)
{
    for (uint32_t i = 0; i < 256; i++) {
        double radius = sqrt(fabs(i % 16 - 7.5)) + sqrt(fabs((i >> 4) - 7.5));
        uint8_t dusk[] = {(uint8_t)(16 + i / 2), (uint8_t)(20 + i / 4), (uint8_t)(64 + i / 2), 255};
        uint8_t gold[] = {255, 230, (uint8_t)fmax(255 - 50 * radius, 0), radius < 3.6 ? 255 : 0};
        uint8_t teal[] = {40, (i ^ i >> 3) & 1 ? 150 : 120, 160, 255};
        htx_write_rdram(context, SKY + 4 * i, dusk, 4);
        htx_write_rdram(context, STAR + 4 * i, gold, 4);
        htx_write_rdram(context, TILES + 4 * i, teal, 4);
    }
    htx_status status = HTX_OK;
    for (size_t i = 0; i < PARTS && status == HTX_OK; i++) {
        htx_vec3 cage[8];
        for (size_t k = 0; k < 8; k++)
            cage[k] =
                (htx_vec3){corners[k].x * 5 * sizes[i].x, (corners[k].y * 2.5F + .5F) * sizes[i].y,
                           corners[k].z * 5 * sizes[i].z};
        htx_mesh coarse = box;
        coarse.vertices = cage;
        status = htx_mesh_refine(&coarse, REFINEMENTS, &meshes[i], NULL);
        parts[i] = (htx_object){.mesh = meshes[i], .paint = paints[i], .shading = HTX_GOURAUD};
    }
    return status;
}

typedef struct limb {
    htx_cluster upper, lower, paw;
    htx_anchor anchors[8];
    htx_object joint;
} limb;

static void pose(limb *it, htx_vec3 position, htx_vec3 angle, htx_vec3 bend,
                 const htx_cluster *next)
{
    static const htx_object bone = {.mesh = &box, .paint.color = STEEL, .shading = HTX_FLAT};
    /* The joint runs from the top of the lower bone to the foot of the upper. */
    for (uint16_t k = 0; k < 8; k++)
        it->anchors[k] =
            (htx_anchor){.cluster = k < 4 ? &it->lower : &it->upper, .mesh = &box, .vertex = k ^ 4};
    it->joint = (htx_object){.mesh = &sleeve,
                             .paint.color = RUBBER,
                             .shading = HTX_FLAT,
                             .anchors = it->anchors,
                             .next = &bone};
    it->upper = (htx_cluster){
        .position = position, .angle = angle, .object = &bone, .child = &it->lower, .next = next};
    it->lower = (htx_cluster){.position = {bend.z / 10, -.54F, -bend.x / 10},
                              .angle = bend,
                              .object = &it->joint,
                              .child = &it->paw};
    it->paw = (htx_cluster){.position.y = -.5F, .object = &parts[PAW]};
}

static htx_status add_robot(htx_stage *stage)
{
    const htx_cluster eye = {.position = {.17F, .03F, .4F}, .object = &parts[EYE]};
    const htx_cluster eyes = {.position = {-.17F, .03F, .4F}, .object = &parts[EYE], .next = &eye};
    const htx_cluster head = {.position = {0, .95F, .05F},
                              .angle = {0, .3F, .15F},
                              .object = &parts[HEAD],
                              .child = &eyes};
    limb limbs[4];
    pose(&limbs[0], (htx_vec3){.48F, .25F, 0}, (htx_vec3){.z = 1.7F}, (htx_vec3){.z = 1}, &head);
    pose(&limbs[1], (htx_vec3){-.48F, .25F, 0}, (htx_vec3){.z = -1.1F}, (htx_vec3){.z = .9F},
         &limbs[0].upper);
    pose(&limbs[2], (htx_vec3){.24F, -.5F, 0}, (htx_vec3){.z = .15F}, (htx_vec3){.x = .1F},
         &limbs[1].upper);
    pose(&limbs[3], (htx_vec3){-.24F, -.5F, .1F}, (htx_vec3){-1, -.5F, 0}, (htx_vec3){.x = 1.1F},
         &limbs[2].upper);
    const htx_cluster body = {
        .position = {0, 1.7F, 0}, .object = &parts[BODY], .child = &limbs[3].upper};
    return htx_stage_add_model(stage, &body);
}

static htx_status add_scenery(htx_stage *stage)
{
    const htx_mesh square = {.vertices =
                                 (htx_vec3[]){{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}},
                             .quads = &(htx_quad){.vertex = {0, 1, 2, 3}},
                             .vertex_count = 4,
                             .quad_count = 1};
    const htx_object floor = {.mesh = &square,
                              .paint.texture = &tiles,
                              .sort_key = HTX_SORT_FARTHEST,
                              .next = &parts[SHADOW]};
    htx_status status = htx_stage_add_sprite(
        stage,
        &(htx_stage_sprite){.width = 320, .height = 240, .paint.texture = &sky, .bucket = 4095});
    if (status == HTX_OK)
        status = htx_stage_add_model(stage, &(htx_cluster){.angle.y = .6F, .object = &floor});
    return status;
}

/* A ring of sprites passes in front of the robot and behind it. */
static htx_status add_stars(htx_stage *stage)
{
    htx_status status = HTX_OK;
    for (int i = 0; i < STARS && status == HTX_OK; i++) {
        float angle = 6.2832F * (float)i / STARS + .1F, size = 16 + 6 * sinf(angle);
        htx_stage_sprite sprite = {.width = size, .height = size, .paint.texture = &star};
        htx_vec3 at = {2.1F * cosf(angle), 1.9F + .4F * cosf(angle), 1.6F * sinf(angle)};
        if (htx_stage_project(stage, at, &sprite))
            status = htx_stage_add_sprite(stage, &sprite);
    }
    return status;
}

static htx_status draw(htx_context *context, const htx_image *screen)
{
    const htx_view view = {
        .eye = {0, 3.2F, 7}, .target.y = 1.3F, .up.y = 1, .scale = 420, .near_z = 1, .far_z = 20};
    htx_stage *stage = NULL;
    htx_status status = make_art(context);
    if (status == HTX_OK)
        status = htx_stage_create(context, NULL, &stage);
    if (status == HTX_OK)
        status = htx_stage_begin(stage, screen, &view);
    if (status == HTX_OK)
        status = htx_stage_set_light(stage, (htx_vec3){-1, 1.5F, 1.5F}, .35F);
    if (status == HTX_OK)
        status = add_scenery(stage);
    if (status == HTX_OK)
        status = add_robot(stage);
    if (status == HTX_OK)
        status = add_stars(stage);
    if (status == HTX_OK)
        status = htx_stage_flush(stage);
    htx_stage_destroy(stage);
    for (size_t i = 0; i < PARTS; i++)
        htx_mesh_free(meshes[i]);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return example_usage("robot OUT.png");
    return example_run(
        draw,
        (htx_image){
            .address = 0, .width = 320, .height = 240, .format = HTX_RGBA, .size = HTX_32BIT},
        argv[1]);
}
