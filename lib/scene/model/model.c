/* From a tree of clusters to lit faces in screen space. Every cluster is placed before any object
 * is, so a connecting object may follow clusters that come after it. */
#include "lib/scene/model/stage.h"

#include <string.h>

/* The cluster's slot in the hash table, or the free one that it would take. */
static uint16_t *slot_of(htx_stage *stage, const htx_cluster *cluster)
{
    size_t at = (size_t)((uintptr_t)cluster * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    for (;; at++) {
        uint16_t *slot = &stage->joint_slots[at % STAGE_JOINT_SLOTS];
        if (!*slot || stage->joints[*slot - 1].cluster == cluster)
            return slot;
    }
}

static htx_transform local_transform(const htx_cluster *cluster)
{
    static const uint8_t axes[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                      {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const float angles[] = {cluster->angle.x, cluster->angle.y, cluster->angle.z};
    htx_transform local = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, cluster->position};
    for (size_t i = 0; i < 3; i++) {
        size_t axis = axes[cluster->order][i];
        turn by = turn_of(angles[axis]);
        float cosine = (float)by.cosine, sine = (float)by.sine;
        htx_vec3 *u = &local.rows[(axis + 1) % 3], *v = &local.rows[(axis + 2) % 3], old_u = *u;
        *u = vec_subtract(vec_scale(old_u, cosine), vec_scale(*v, sine));
        *v = vec_add(vec_scale(old_u, sine), vec_scale(*v, cosine));
    }
    return local;
}

static htx_transform compose(const htx_transform *outer, const htx_transform *inner)
{
    htx_transform both = {.offset = transform_point(outer, inner->offset)};
    for (size_t i = 0; i < 3; i++)
        both.rows[i] = transform_back(inner, outer->rows[i]);
    return both;
}

static htx_status place_clusters(htx_stage *stage, const htx_cluster *cluster)
{
    htx_error *error = htx_error_of(stage->context);
    memset(stage->joint_slots, 0, sizeof stage->joint_slots);
    stage->joint_count = 0;
    for (const stage_joint *parent = NULL; cluster;) {
        uint16_t *slot = slot_of(stage, cluster);
        if (*slot)
            return htx_fail(error, HTX_ERR_ARGUMENT,
                            "cluster %d: it is reached twice, by a cycle or from two parents",
                            *slot - 1);
        if (stage->joint_count == HTX_MODEL_CLUSTERS_MAX)
            return htx_fail(error, HTX_ERR_LIMIT, "the model has over %d clusters",
                            HTX_MODEL_CLUSTERS_MAX);
        if ((unsigned)cluster->order > HTX_ROTATE_ZYX)
            return htx_fail(error, HTX_ERR_ARGUMENT, "cluster %u: there is no rotation order %u",
                            stage->joint_count, (unsigned)cluster->order);
        if (!vec_is_tame(cluster->angle) || !vec_is_tame(cluster->position))
            return htx_fail(error, HTX_ERR_ARGUMENT,
                            "cluster %u: its place or angle is not a number, or is beyond 1e12",
                            stage->joint_count);

        stage_joint *joint = &stage->joints[stage->joint_count++];
        *slot = (uint16_t)stage->joint_count;
        htx_transform local = local_transform(cluster);
        *joint = (stage_joint){cluster, parent,
                               .to_world = parent ? compose(&parent->to_world, &local) : local};
        joint->light = transform_back(&joint->to_world, stage->light);

        if (cluster->child) {
            parent = joint;
            cluster = cluster->child;
            continue;
        }
        for (; !cluster->next && parent; parent = parent->parent)
            cluster = parent->cluster;
        cluster = cluster->next;
    }
    return HTX_OK;
}

/* A vertex and the anchors to it go through the same arithmetic here, and so meet exactly. */
static htx_status place_vertices(htx_stage *stage, const stage_joint *joint,
                                 const htx_object *object)
{
    htx_error *error = htx_error_of(stage->context);
    for (unsigned i = 0; i < object->mesh->vertex_count; i++) {
        const htx_mesh *mesh = object->mesh;
        unsigned vertex = i;
        if (object->anchors) {
            uint16_t slot = *slot_of(stage, object->anchors[i].cluster);
            mesh = object->anchors[i].mesh;
            vertex = object->anchors[i].vertex;
            if (!slot)
                return htx_fail(error, HTX_ERR_ARGUMENT,
                                "anchor %u names a cluster that is not in the model", i);
            joint = &stage->joints[slot - 1];
        }
        if (!mesh || !mesh->vertices || vertex >= mesh->vertex_count)
            return htx_fail(error, HTX_ERR_ARGUMENT, "%s %u: the mesh has no vertex %u",
                            object->anchors ? "anchor" : "vertex", i, vertex);

        stage->world[i] = transform_point(&joint->to_world, mesh->vertices[vertex]);
        stage->points[i] = stage_to_screen(stage, stage->world[i]);
        stage->outside[i] = stage_planes_outside(stage, stage->points[i]);
        if (!vec_is_tame(stage->points[i]))
            return htx_fail(error, HTX_ERR_ARGUMENT,
                            "vertex %u: its place is not a number, or is too far away", i);
        if (object->shading != HTX_GOURAUD)
            continue;
        if (!mesh->normals)
            return htx_fail(error, HTX_ERR_ARGUMENT, "vertex %u: Gouraud shading needs its normal",
                            i);
        stage->facing_light[i] = vec_dot(mesh->normals[vertex], joint->light);
    }
    return HTX_OK;
}

static htx_status check_face_paint(const htx_stage *stage, const htx_paint *paint)
{
    htx_status status = htx_stage_check_paint(stage, paint);
    if (status != HTX_OK || !paint->texture)
        return status;
    const htx_image *image = &paint->texture->image;
    if (image->height > texture_rows_in_tmem(image))
        return htx_fail(htx_error_of(stage->context), HTX_ERR_ARGUMENT,
                        "texture at 0x%06x: it has %u rows, and TMEM holds %u", image->address,
                        image->height, texture_rows_in_tmem(image));
    return HTX_OK;
}

static float sort_depth(const htx_vec3 points[4], htx_sort_key key)
{
    float depth = points[0].z;
    for (size_t i = 1; i < 4; i++) {
        if (key == HTX_SORT_MEAN)
            depth += points[i].z;
        else if ((points[i].z < depth) == (key == HTX_SORT_NEAREST))
            depth = points[i].z;
    }
    return key == HTX_SORT_MEAN ? depth / 4 : depth;
}

static void light_face(const htx_stage *stage, const htx_object *object, const htx_quad *quad,
                       float side, stage_face *face)
{
    float flat = 0;
    if (object->shading == HTX_FLAT)
        flat = vec_dot(vec_unit(quad_normal(stage->world, quad)), stage->light);
    for (size_t i = 0; i < 4; i++) {
        float cosine =
            side * (object->shading == HTX_GOURAUD ? stage->facing_light[quad->vertex[i]] : flat);
        cosine = cosine > 0 ? cosine : 0;
        cosine = cosine < 1 && object->shading != HTX_UNLIT ? cosine : 1;
        face->brightness[i] = stage->ambient + (1 - stage->ambient) * cosine;
    }
}

static htx_status add_face(htx_stage *stage, const htx_object *object, const htx_quad *quad,
                           const htx_paint *paint)
{
    const uint16_t *at = quad->vertex;
    const uint8_t *outside = stage->outside;
    if (outside[at[0]] & outside[at[1]] & outside[at[2]] & outside[at[3]])
        return HTX_OK;
    /* Each is above zero if the eye sees that half's front, even behind the near plane. A twisted
     * quad may show the front of one half alone. */
    const htx_vec3 *points = stage->points, first = points[at[0]];
    htx_vec3 across = vec_cross(first, vec_subtract(points[at[2]], first));
    float first_half = vec_dot(across, vec_subtract(points[at[1]], first));
    float second_half = vec_dot(across, vec_subtract(first, points[at[3]]));
    if (!object->two_sided && first_half <= 0 && second_half <= 0)
        return HTX_OK;

    stage_face *face = htx_stage_new_face(stage);
    if (!face)
        return HTX_ERR_LIMIT;
    for (size_t i = 0; i < 4; i++)
        face->points[i] = points[at[i]];
    const htx_stage_texture *texture = object->wireframe ? NULL : paint->texture;
    face->strip = (stage_strip){texture, 0, (uint16_t)(texture ? texture->image.height : 0)};
    face->color = paint->color;
    face->bucket = stage_bucket(stage, sort_depth(face->points, object->sort_key));
    face->mode = (uint8_t)paint->mode;
    face->planes = outside[at[0]] | outside[at[1]] | outside[at[2]] | outside[at[3]];
    face->two_sided = object->two_sided;
    face->wireframe = object->wireframe;
    face->is_sprite = false;
    face->is_lit = object->shading != HTX_UNLIT;
    light_face(stage, object, quad, object->two_sided && first_half + second_half < 0 ? -1 : 1,
               face);
    return HTX_OK;
}

static htx_status add_object(htx_stage *stage, const stage_joint *joint, const htx_object *object)
{
    htx_error *error = htx_error_of(stage->context);
    const htx_mesh *mesh = object->mesh;
    if (!mesh || (mesh->quad_count && !mesh->quads))
        return htx_fail(error, HTX_ERR_ARGUMENT, "it lacks its mesh or quads");
    if ((unsigned)object->shading > HTX_GOURAUD || (unsigned)object->sort_key > HTX_SORT_FARTHEST)
        return htx_fail(error, HTX_ERR_ARGUMENT, "its shading or sort key is out of range");
    htx_status status = place_vertices(stage, joint, object);
    if (status != HTX_OK)
        return status;
    if (joint->cluster->on_world)
        joint->cluster->on_world(joint->cluster, object, stage->world);

    const htx_paint *checked = NULL;
    for (unsigned i = 0; i < mesh->quad_count; i++) {
        const htx_paint *paint = object->face_paints ? &object->face_paints[i] : &object->paint;
        if (!quad_is_within(&mesh->quads[i], mesh->vertex_count))
            status = htx_fail(error, HTX_ERR_ARGUMENT, "it names a vertex past the mesh's %u",
                              mesh->vertex_count);
        else if (!checked || paint->texture != checked->texture || paint->mode != checked->mode)
            status = check_face_paint(stage, paint);
        checked = paint;
        if (status == HTX_OK)
            status = add_face(stage, object, &mesh->quads[i], paint);
        if (status != HTX_OK)
            return htx_fail(error, status, "quad %u: %s", i, error->text);
    }
    return HTX_OK;
}

static htx_status add_objects(htx_stage *stage, uint32_t cluster_number)
{
    htx_error *error = htx_error_of(stage->context);
    const stage_joint *joint = &stage->joints[cluster_number];
    unsigned count = 0;
    for (const htx_object *object = joint->cluster->object; object; object = object->next)
        if (++count > HTX_CLUSTER_OBJECTS_MAX)
            return htx_fail(error, HTX_ERR_ARGUMENT,
                            "cluster %u: its objects form a cycle, or are over %d", cluster_number,
                            HTX_CLUSTER_OBJECTS_MAX);
    const htx_object *object = joint->cluster->object;
    for (unsigned i = 0; i < count && object; i++, object = object->next) {
        htx_status status = add_object(stage, joint, object);
        if (status != HTX_OK)
            return htx_fail(error, status, "cluster %u, object %u: %s", cluster_number, i,
                            error->text);
    }
    return HTX_OK;
}

htx_status htx_stage_add_model(htx_stage *stage, const htx_cluster *root)
{
    uint32_t faces_before = stage->face_count;
    htx_status status = htx_stage_check_begun(stage);
    if (status == HTX_OK)
        status = place_clusters(stage, root);
    for (uint32_t i = 0; i < stage->joint_count && status == HTX_OK; i++)
        status = add_objects(stage, i);
    if (status != HTX_OK)
        stage->face_count = faces_before;
    return status;
}
