/* From a face to RDP triangles: clipping, projection, and the edge and attribute coefficients.
 *
 * Two faces that share an edge leave no gap along it. Each cuts it at the same point, rounds its
 * ends alike, and gives the RDP the same line in exact integers. */
#include "lib/scene/model/stage.h"

#include <stdlib.h>

/* Each plane adds a corner to a convex polygon. Rounding may make it concave, so there is room for
 * half as many again at each. */
enum { CORNERS_MAX = 20, X_BITS = 8, Y_BITS = 2, TEXEL = 32 };

typedef float four __attribute__((vector_size(16)));

typedef struct vertex {
    htx_vec3 point;
    float brightness, s, t; /* S and T in 32nds of a texel */
} vertex;

/* A vertex on the screen. */
typedef struct pixel {
    int32_t x_24_8, y_30_2;
    float brightness, s, t, inverse_z;
} pixel;

typedef struct brush {
    const htx_stage *stage;
    htx_commands *commands;
    const stage_face *face;
    four color;
} brush;

/* Rounds to the nearest, and saturates. */
static inline int32_t to_int(float value, float limit)
{
    value = value < limit ? value : limit;
    value = value > -limit ? value : -limit;
    return (int32_t)(value + __builtin_copysignf(0.5F, value));
}

static inline pixel project(const vertex *from)
{
    /* The RDP samples a pixel at its top left corner. Half a pixel back makes that its centre. */
    const float reach = HTX_STAGE_SIDE_MAX + 16;
    float inverse_z = 1 / from->point.z;
    float x = from->point.x * inverse_z - 0.5F, y = from->point.y * inverse_z - 0.5F;
    return (pixel){to_int(x * (1 << X_BITS), reach * (1 << X_BITS)),
                   to_int(y * (1 << Y_BITS), reach * (1 << Y_BITS)),
                   from->brightness,
                   from->s,
                   from->t,
                   inverse_z};
}

/* Writes an edge's X, `lead` quarter rows above its top, and its slope. Returns the slope. */
static inline int32_t put_edge(uint32_t *words, const pixel *top, const pixel *bottom, int32_t lead)
{
    /* The RDP adds a quarter of the slope for each quarter row, without its lowest bit. */
    int32_t height = bottom->y_30_2 - top->y_30_2;
    int32_t step = height ? (bottom->x_24_8 - top->x_24_8) * (1 << (15 - X_BITS)) / height * 2 : 0;
    words[0] = (uint32_t)(top->x_24_8 * (1 << (16 - X_BITS)) - step * lead);
    words[1] = (uint32_t)(step * 4);
    return step * 4;
}

/* How an attribute's changes from the top vertex to the other two give its slopes. */
typedef struct plane_basis {
    float dx_by_middle, dx_by_bottom, dy_by_middle, dy_by_bottom;
    float major_slope, lead; /* in pixels a row, and rows */
} plane_basis;

/* Where floats are worked on at a greater precision, a vector cannot be multiplied by one. */
static inline four times(four values, float factor)
{
    return values * (four){factor, factor, factor, factor};
}

/* A sliver's slopes can be past the range. They become 0, as it is far less than a pixel thick. */
static inline void put_four(uint32_t *words, four values)
{
    const four limits = {32767, 32767, 32767, 32767};
    four_s15_16 kept = (four_s15_16)times(values, 65536) & (values * values < limits * limits);
    put_coefficients(words, __builtin_convertvector((four)kept, four_s15_16));
}

static inline void put_plane(uint32_t *words, const plane_basis *basis, four top, four middle,
                             four bottom)
{
    four dx = times(middle - top, basis->dx_by_middle) + times(bottom - top, basis->dx_by_bottom);
    four dy = times(middle - top, basis->dy_by_middle) + times(bottom - top, basis->dy_by_bottom);
    four de = dy + times(dx, basis->major_slope);
    put_four(words + AT_START, top - times(de, basis->lead));
    put_four(words + AT_DX, dx);
    put_four(words + AT_DE, de);
    put_four(words + AT_DY, dy);
}

static inline void put_texture(uint32_t *words, const brush *with, const plane_basis *basis,
                               const pixel *const corners[3])
{
    /* The RDP divides by W / 32768. The nearest vertex gets half of that, which leaves room for
     * the pixels just past an edge. A sprite is not divided. */
    float nearest = corners[0]->inverse_z;
    for (size_t i = 1; i < 3; i++)
        nearest = corners[i]->inverse_z > nearest ? corners[i]->inverse_z : nearest;
    float scale = (with->face->is_sprite ? 1 : 0.5F) / nearest;
    four stw[3];
    for (size_t i = 0; i < 3; i++)
        stw[i] = times((four){corners[i]->s, corners[i]->t, 32768}, corners[i]->inverse_z * scale);
    put_plane(words, basis, stw[0], stw[1], stw[2]);
}

static inline int64_t doubled_area(const pixel *a, const pixel *b, const pixel *c)
{
    return (int64_t)(b->x_24_8 - a->x_24_8) * (c->y_30_2 - a->y_30_2) -
           (int64_t)(c->x_24_8 - a->x_24_8) * (b->y_30_2 - a->y_30_2);
}

static void emit_triangle(const brush *with, const pixel *a, const pixel *b, const pixel *c)
{
    /* With Y down, a front has a negative area. */
    int64_t area = doubled_area(a, b, c);
    if (area == 0 || (area > 0 && !with->face->two_sided && !with->face->wireframe))
        return;
    /* From the top down, by counting the vertices above each. */
    const pixel *corners[] = {a, b, c};
    corners[(b->y_30_2 < a->y_30_2) + (c->y_30_2 < a->y_30_2)] = a;
    corners[(a->y_30_2 <= b->y_30_2) + (c->y_30_2 < b->y_30_2)] = b;
    corners[(a->y_30_2 <= c->y_30_2) + (b->y_30_2 <= c->y_30_2)] = c;
    const pixel *top = corners[0], *middle = corners[1], *bottom = corners[2];
    area = doubled_area(top, middle, bottom);

    bool is_textured = with->face->strip.texture, is_shaded = face_has_shade(with->face);
    uint32_t opcode = HTX_OP_TRIANGLE | (is_shaded ? HTX_TRIANGLE_SHADE : 0) |
                      (is_textured ? HTX_TRIANGLE_TEXTURE : 0);
    uint32_t *words = commands_reserve(
        with->commands, EDGE_WORDS + ATTRIBUTE_WORDS * ((size_t)is_shaded + is_textured));
    words[0] = opcode << 24 | (uint32_t)(area > 0) << 23 | DRAW_TILE << 16 |
               ((uint32_t)bottom->y_30_2 & 0x3FFF);
    words[1] = halves(middle->y_30_2 & 0x3FFF, top->y_30_2 & 0x3FFF);
    int32_t lead = top->y_30_2 & 3; /* the upper edges start on a whole row */
    (void)put_edge(words + 2, middle, bottom, 0);
    int32_t major_slope = put_edge(words + 4, top, bottom, lead);
    (void)put_edge(words + 6, top, middle, lead);

    float per_x = (1 << X_BITS) / (float)area, per_y = per_x * (1.0F / (1 << (X_BITS - Y_BITS)));
    plane_basis basis = {(float)(bottom->y_30_2 - top->y_30_2) * per_x,
                         (float)(top->y_30_2 - middle->y_30_2) * per_x,
                         (float)(top->x_24_8 - bottom->x_24_8) * per_y,
                         (float)(middle->x_24_8 - top->x_24_8) * per_y,
                         (float)major_slope / 65536,
                         (float)lead / 4};
    if (is_shaded)
        put_plane(words + EDGE_WORDS, &basis, times(with->color, top->brightness),
                  times(with->color, middle->brightness), times(with->color, bottom->brightness));
    if (is_textured)
        put_texture(words + EDGE_WORDS + (is_shaded ? ATTRIBUTE_WORDS : 0), with, &basis, corners);
}

/* Where the plane cuts an edge. It is measured from the inner end, whichever way a face runs. */
static vertex cut(const htx_stage *stage, const vertex *inner, const vertex *outer, unsigned plane)
{
    double depth = stage_inside(stage, inner->point, plane);
    double share = depth / (depth - stage_inside(stage, outer->point, plane));
#define BETWEEN(field) (float)(inner->field + ((double)outer->field - inner->field) * share)
    return (vertex){{BETWEEN(point.x), BETWEEN(point.y), BETWEEN(point.z)},
                    BETWEEN(brightness),
                    BETWEEN(s),
                    BETWEEN(t)};
#undef BETWEEN
}

static void emit_clipped(const brush *with, const vertex *a, const vertex *b, const vertex *c)
{
    vertex polygons[2][CORNERS_MAX];
    vertex *polygon = polygons[0];
    polygon[0] = *a;
    polygon[1] = *b;
    polygon[2] = *c;
    size_t count = 3;
    for (unsigned plane = 0; plane < STAGE_PLANES; plane++) {
        vertex *kept = polygons[~plane & 1];
        size_t kept_count = 0;
        for (size_t i = 0; i < count; i++) {
            const vertex *from = &polygon[i], *to = &polygon[(i + 1) % count];
            bool is_inside = stage_inside(with->stage, from->point, plane) >= 0;
            if (is_inside)
                kept[kept_count++] = *from;
            if (is_inside != (stage_inside(with->stage, to->point, plane) >= 0))
                kept[kept_count++] = is_inside ? cut(with->stage, from, to, plane)
                                               : cut(with->stage, to, from, plane);
        }
        polygon = kept;
        count = kept_count;
    }
    pixel pixels[CORNERS_MAX];
    for (size_t i = 0; i < count; i++)
        pixels[i] = project(&polygon[i]);
    for (size_t i = 2; i < count; i++)
        emit_triangle(with, &pixels[0], &pixels[i - 1], &pixels[i]);
}

static void emit_quad(const brush *with, const pixel pixels[4])
{
    emit_triangle(with, &pixels[0], &pixels[1], &pixels[2]);
    emit_triangle(with, &pixels[0], &pixels[2], &pixels[3]);
}

/* A line is a parallelogram, one pixel thick across its shorter axis. */
static void emit_line(const brush *with, vertex from, vertex to)
{
    for (unsigned plane = 0; plane < STAGE_PLANES; plane++) {
        bool keeps_from = stage_inside(with->stage, from.point, plane) >= 0;
        bool keeps_to = stage_inside(with->stage, to.point, plane) >= 0;
        if (!keeps_from && !keeps_to)
            return;
        if (!keeps_from)
            from = cut(with->stage, &to, &from, plane);
        if (!keeps_to)
            to = cut(with->stage, &from, &to, plane);
    }
    pixel ends[] = {project(&from), project(&to)}, pixels[] = {ends[0], ends[1], ends[1], ends[0]};
    bool is_steep = abs(ends[1].y_30_2 - ends[0].y_30_2) << (X_BITS - Y_BITS) >
                    abs(ends[1].x_24_8 - ends[0].x_24_8);
    for (size_t i = 0; i < 4; i++) {
        int32_t side = i < 2 ? -1 : 1;
        if (is_steep)
            pixels[i].x_24_8 += side * (1 << (X_BITS - 1));
        else
            pixels[i].y_30_2 += side * (1 << (Y_BITS - 1));
    }
    emit_quad(with, pixels);
}

void htx_stage_emit_face(const htx_stage *stage, htx_commands *commands, const stage_face *face)
{
    const htx_stage_texture *texture = face->strip.texture;
    brush with = {.stage = stage, .commands = commands, .face = face};
    float luminance = face->mode == HTX_DRAW_HALF_LUMINANCE ? 0.5F
                      : face->mode == HTX_DRAW_SHADOW       ? 0.0F
                                                            : 1.0F;
    /* The RDP drops the shade's fraction, so it gets a half more. */
    uint32_t rgb = texture ? 0xFFFFFF : face->color;
    four_s15_16 channels = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    with.color =
        times(__builtin_convertvector(channels, four) + (four){0.5F, 0.5F, 0.5F, 0.5F}, luminance);

    float s = texture ? (float)(texture->image.width * TEXEL
                                << face_spare_bits(face, texture->image.width))
                      : 0;
    float t = (float)(face->strip.rows * TEXEL << face_spare_bits(face, face->strip.rows));
    const vertex corners[] = {{face->points[0], face->brightness[0], 0, 0},
                              {face->points[1], face->brightness[1], 0, t},
                              {face->points[2], face->brightness[2], s, t},
                              {face->points[3], face->brightness[3], s, 0}};
    if (face->wireframe) {
        for (size_t i = 0; i < 4; i++)
            emit_line(&with, corners[i], corners[(i + 1) % 4]);
    } else if (face->planes) {
        emit_clipped(&with, &corners[0], &corners[1], &corners[2]);
        emit_clipped(&with, &corners[0], &corners[2], &corners[3]);
    } else {
        emit_quad(&with, (const pixel[]){project(&corners[0]), project(&corners[1]),
                                         project(&corners[2]), project(&corners[3])});
    }
}
