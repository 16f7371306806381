/* A stage's life, its view and light, and 2D sprites. */
#include "lib/scene/model/stage.h"

#include <stdlib.h>

enum { DEFAULT_BUCKETS = 4096, DEFAULT_FACES = 16384 };

htx_status htx_stage_create(htx_context *context, const htx_stage_desc *desc, htx_stage **stage)
{
    *stage = NULL;
    htx_stage_desc sizes = {desc && desc->buckets ? desc->buckets : DEFAULT_BUCKETS,
                            desc && desc->faces_max ? desc->faces_max : DEFAULT_FACES};
    if (sizes.buckets > HTX_STAGE_BUCKETS_MAX || sizes.faces_max > HTX_STAGE_FACES_MAX)
        return htx_fail(htx_error_of(context), HTX_ERR_LIMIT,
                        "stage: %u buckets and %u faces are past the limits of %d and %d",
                        sizes.buckets, sizes.faces_max, HTX_STAGE_BUCKETS_MAX, HTX_STAGE_FACES_MAX);

    htx_stage *made = calloc(1, sizeof *made);
    if (made) {
        made->faces = calloc(sizes.faces_max, sizeof *made->faces);
        made->order = calloc(sizes.faces_max, sizeof *made->order);
        made->bucket_places = calloc(sizes.buckets, sizeof *made->bucket_places);
    }
    if (!made || !made->faces || !made->order || !made->bucket_places) {
        htx_stage_destroy(made);
        return htx_fail(htx_error_of(context), HTX_ERR_NO_MEMORY, "stage: out of memory");
    }
    made->context = context;
    made->desc = sizes;
    made->light = (htx_vec3){0, 0, 1};
    made->ambient = 0.25F;
    *stage = made;
    return HTX_OK;
}

void htx_stage_destroy(htx_stage *stage)
{
    if (!stage)
        return;
    free(stage->faces);
    free(stage->order);
    free(stage->bucket_places);
    free(stage);
}

htx_status htx_stage_begin(htx_stage *stage, const htx_image *screen, const htx_view *view)
{
    htx_error *error = htx_error_of(stage->context);
    stage->face_count = 0;
    stage->screen.width = 0;
    htx_status status =
        htx_check_target(stage->context, screen, HTX_STAGE_SIDE_MAX, HTX_STAGE_SIDE_MAX);
    if (status != HTX_OK)
        return status;
    if (!(view->near_z > 0 && view->far_z > view->near_z && is_tame(view->far_z)))
        return htx_fail(error, HTX_ERR_ARGUMENT, "view: near_z is not between 0 and far_z");
    if (!(view->scale > 0 && is_tame(view->scale)))
        return htx_fail(error, HTX_ERR_ARGUMENT, "view: the scale is not a number above 0");

    htx_vec3 ahead = vec_unit(vec_subtract(view->target, view->eye));
    htx_vec3 right = vec_unit(vec_cross(ahead, view->up)), down = vec_cross(ahead, right);
    if (vec_dot(right, right) == 0)
        return htx_fail(error, HTX_ERR_ARGUMENT,
                        "view: the target is at the eye, or in line with `up`");

    htx_vec3 z = vec_scale(ahead, 1 / view->near_z);
    float scale = view->scale / view->near_z;
    stage->to_screen.rows[0] =
        vec_add(vec_scale(right, scale), vec_scale(z, (float)screen->width / 2));
    stage->to_screen.rows[1] =
        vec_add(vec_scale(down, scale), vec_scale(z, (float)screen->height / 2));
    stage->to_screen.rows[2] = z;
    stage->eye = view->eye;
    stage->buckets_per_z = (float)stage->desc.buckets * view->near_z / (view->far_z - view->near_z);
    stage->screen = *screen;
    return HTX_OK;
}

htx_status htx_stage_set_light(htx_stage *stage, htx_vec3 toward, float ambient)
{
    htx_vec3 light = vec_unit(toward);
    if (vec_dot(light, light) == 0 || !(ambient >= 0 && ambient <= 1))
        return htx_fail(htx_error_of(stage->context), HTX_ERR_ARGUMENT,
                        "light: it has no direction, or `ambient` is not from 0 to 1");
    stage->light = light;
    stage->ambient = ambient;
    return HTX_OK;
}

htx_status htx_stage_check_begun(const htx_stage *stage)
{
    if (stage->screen.width)
        return HTX_OK;
    return htx_fail(htx_error_of(stage->context), HTX_ERR_ARGUMENT,
                    "no frame has begun on the stage");
}

static htx_status check_texture(htx_context *context, const htx_stage_texture *texture)
{
    static const uint8_t sizes_of_format[] = {[HTX_RGBA] = 1 << HTX_16BIT | 1 << HTX_32BIT,
                                              [HTX_CI] = 1 << HTX_4BIT | 1 << HTX_8BIT,
                                              [HTX_IA] =
                                                  1 << HTX_4BIT | 1 << HTX_8BIT | 1 << HTX_16BIT,
                                              [HTX_I] = 1 << HTX_4BIT | 1 << HTX_8BIT};
    const htx_image *image = &texture->image;
    if (image->format > HTX_I || image->size > HTX_32BIT ||
        !(sizes_of_format[image->format] >> image->size & 1))
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "texture at 0x%06x: format %u with size %u is not supported",
                        image->address, image->format, image->size);
    if (!image->width || image->width > HTX_STAGE_SIDE_MAX || !image->height ||
        image->height > HTX_STAGE_SIDE_MAX)
        return htx_fail(htx_error_of(context), HTX_ERR_ARGUMENT,
                        "texture at 0x%06x: %ux%u is not from 1 to %d texels each way",
                        image->address, image->width, image->height, HTX_STAGE_SIDE_MAX);
    htx_status status = htx_check_range(context, "texture", image->address,
                                        (size_t)texture_row_bytes(image) * image->height);
    if (status == HTX_OK && image->format == HTX_CI)
        status = htx_check_range(context, "TLUT", texture->tlut_address,
                                 image->size == HTX_4BIT ? 32 : 512);
    return status;
}

htx_status htx_stage_check_paint(const htx_stage *stage, const htx_paint *paint)
{
    if ((unsigned)paint->mode > HTX_DRAW_MESH)
        return htx_fail(htx_error_of(stage->context), HTX_ERR_ARGUMENT, "there is no draw mode %u",
                        (unsigned)paint->mode);
    return paint->texture ? check_texture(stage->context, paint->texture) : HTX_OK;
}

stage_face *htx_stage_new_face(htx_stage *stage)
{
    if (stage->face_count < stage->desc.faces_max)
        return &stage->faces[stage->face_count++];
    (void)htx_fail(htx_error_of(stage->context), HTX_ERR_LIMIT,
                   "the stage is full: its faces_max is %u", stage->desc.faces_max);
    return NULL;
}

/* Where the part `share` of the way along the picture lies on the screen. */
static float sprite_edge(float start, float length, float share)
{
    return start + __builtin_fabsf(length) * (length < 0 ? 1 - share : share);
}

static htx_status add_strip(htx_stage *stage, const htx_stage_sprite *sprite, stage_strip strip,
                            uint32_t height)
{
    stage_face *face = htx_stage_new_face(stage);
    if (!face)
        return HTX_ERR_LIMIT;
    float left = sprite_edge(sprite->x, sprite->width, 0);
    float right = sprite_edge(sprite->x, sprite->width, 1);
    float top = sprite_edge(sprite->y, sprite->height, (float)strip.first_row / (float)height);
    float bottom = sprite_edge(sprite->y, sprite->height,
                               (float)(strip.first_row + strip.rows) / (float)height);
    *face = (stage_face){
        .points = {{left, top, 1}, {left, bottom, 1}, {right, bottom, 1}, {right, top, 1}},
        .brightness = {1, 1, 1, 1},
        .strip = strip,
        .color = sprite->paint.color,
        .bucket = sprite->bucket,
        .mode = (uint8_t)sprite->paint.mode,
        .two_sided = true,
        .is_sprite = true};
    for (size_t i = 0; i < 4; i++)
        face->planes |= stage_planes_outside(stage, face->points[i]);
    return HTX_OK;
}

htx_status htx_stage_add_sprite(htx_stage *stage, const htx_stage_sprite *sprite)
{
    htx_error *error = htx_error_of(stage->context);
    htx_status status = htx_stage_check_begun(stage);
    if (status == HTX_OK)
        status = htx_stage_check_paint(stage, &sprite->paint);
    if (status != HTX_OK)
        return htx_fail(error, status, "sprite: %s", error->text);
    if (sprite->bucket >= stage->desc.buckets)
        return htx_fail(error, HTX_ERR_ARGUMENT, "sprite: it names bucket %u, and there are %u",
                        sprite->bucket, stage->desc.buckets);
    if (!is_tame(sprite->x) || !is_tame(sprite->y) || !is_tame(sprite->width) ||
        !is_tame(sprite->height))
        return htx_fail(error, HTX_ERR_ARGUMENT,
                        "sprite: a coordinate is not a number, or too large");

    const htx_stage_texture *texture = sprite->paint.texture;
    uint32_t height = texture ? texture->image.height : 1;
    uint32_t rows_max = texture ? texture_rows_in_tmem(&texture->image) : 1;
    uint32_t faces_before = stage->face_count;
    for (uint32_t row = 0; row < height && status == HTX_OK; row += rows_max) {
        uint32_t rows = height - row < rows_max ? height - row : rows_max;
        status =
            add_strip(stage, sprite, (stage_strip){texture, (uint16_t)row, (uint16_t)rows}, height);
    }
    if (status != HTX_OK)
        stage->face_count = faces_before;
    return status;
}

bool htx_stage_project(const htx_stage *stage, htx_vec3 point, htx_stage_sprite *sprite)
{
    htx_vec3 seen = stage_to_screen(stage, point);
    if (!(seen.z >= 1))
        return false;
    sprite->x = seen.x / seen.z;
    sprite->y = seen.y / seen.z;
    sprite->bucket = stage_bucket(stage, seen.z);
    return true;
}
