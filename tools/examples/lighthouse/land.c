/* All that is solid: islands, trees, the lighthouse, its cottage and a boat. */
#include "scenery.h"

#include "tools/common/common.h"

#include <math.h>

static const float full_turn = 6.2831853F;

static vector normal_of(vector a, vector b, vector c)
{
    vector u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return unit((vector){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x});
}

static vertex on_facet(vector at, vector normal)
{
    return (vertex){.position = at,
                    .normal = normal,
                    .s = (at.x + at.z / 2) / 5,
                    .t = (at.y + at.z * fabsf(normal.y)) / 4};
}

static void facet(uint32_t rgba, vector a, vector b, vector c)
{
    vector normal = normal_of(a, b, c);
    put_prim_color(rgba);
    put_triangle(on_facet(a, normal), on_facet(b, normal), on_facet(c, normal));
}

static void panel(uint32_t rgba, vector a, vector b, vector c, vector d)
{
    facet(rgba, a, b, c);
    facet(rgba, a, c, d);
}

/* What follows, up to pop_matrix(), is turned about Y, enlarged and moved. */
static void place(vector at, float angle, float scale)
{
    float cosine = scale * cosf(angle), sine = scale * sinf(angle);
    const matrix by = {
        .rows = {{cosine, 0, -sine}, {0, scale, 0}, {sine, 0, cosine}, {at.x, at.y, at.z, 1}}};
    put_matrix(&by, G_MTX_PUSH | G_MTX_MUL);
}

/* A shape's outline from the ground up. Each point has the colour of the band above it. */
typedef struct ring {
    float radius, y;
    uint32_t rgba;
} ring;

static vertex on_band(const ring *band, int upper, float turn)
{
    float x = sinf(full_turn * turn), z = cosf(full_turn * turn), rise = band[1].y - band[0].y;
    return (vertex){.position = {x * band[upper].radius, band[upper].y, z * band[upper].radius},
                    .normal = {x * rise, band[0].radius - band[1].radius, z * rise},
                    .s = 3 * TEXTURE_SIDE * turn,
                    .t = band[upper].y / 2};
}

static void lathe(const ring *outline, size_t count, int sides)
{
    for (const ring *band = outline; band + 1 < outline + count; band++) {
        put_prim_color(band->rgba);
        for (int i = 0; i < sides; i++) {
            float left = (float)i / (float)sides, right = (float)(i + 1) / (float)sides;
            put_triangle(on_band(band, 0, left), on_band(band, 0, right), on_band(band, 1, right));
            put_triangle(on_band(band, 0, left), on_band(band, 1, right), on_band(band, 1, left));
        }
    }
}

/* --- Islands --- */

typedef struct island {
    vector center;
    float width, depth, height; /* the first two are radii */
    float flatness;             /* 0 for a peak, and 1 for cliffs round a lawn */
    int cells, trees;
} island;

static float height_at(const island *land, float u, float v)
{
    float seed = 40 + land->center.x / 500;
    float inland = 1 - hypotf(u, v) * (1 + 0.4F * noise(seed + 2.5F * u, 9 + 2.5F * v, 99));
    float rough = noise(seed + 6 * u, 9 + 6 * v, 98);
    float peak = inland * (0.7F + 0.5F * rough);
    float plateau = 0.74F * ramp(inland, 0, 0.3F + 0.2F * rough) + 0.36F * inland;
    return land->height * fmaxf(peak + (plateau - peak) * land->flatness, 0);
}

static vector ground_at(const island *land, float u, float v)
{
    return (vector){u * land->width, height_at(land, u, v), v * land->depth};
}

static vector grid_point(const island *land, int column, int row)
{
    float u = (float)column + 0.7F * scatter(column, row),
          v = (float)row + 0.7F * scatter(row, ~column);
    return ground_at(land, 2 * u / (float)land->cells - 1, 2 * v / (float)land->cells - 1);
}

static void ground_facet(vector a, vector b, vector c)
{
    float height = (a.y + b.y + c.y) / 3, tint = scatter((int)(a.x + b.x), (int)c.z);
    if (height == 0)
        return;
    uint32_t rock = mix(0x3C3448FF, mix(0xA88C84FF, 0xD4B098FF, tint), ramp(height, -20, 90));
    bool is_grass = height > 70 && normal_of(a, b, c).y > 0.72F;
    facet(is_grass ? mix(0x70B850FF, 0xB0D860FF, tint) : rock, a, b, c);
}

static uint32_t write_pine(void)
{
    static const ring outline[] = {
        {5, -10, 0x584038FF}, {5, 22, 0x204038FF},   {42, 22, 0x48985CFF}, {16, 66, 0x204038FF},
        {33, 62, 0x58AC64FF}, {10, 102, 0x204038FF}, {22, 98, 0x70C06CFF}, {0, 150, 0}};
    uint32_t list = begin_list();
    lathe(outline, COUNT(outline), 7);
    end_list();
    return list;
}

static void put_island(const island *land, uint32_t pine)
{
    place(land->center, 0, 1);
    for (int row = 0; row < land->cells; row++) {
        for (int column = 0; column < land->cells; column++) {
            vector behind = grid_point(land, column, row),
                   ahead = grid_point(land, column + 1, row + 1);
            ground_facet(behind, grid_point(land, column, row + 1), ahead);
            ground_facet(behind, ahead, grid_point(land, column + 1, row));
        }
    }
    /* They keep to the right and the back, clear of the buildings. */
    for (int i = 0; i < land->trees; i++) {
        float u = 1.3F * scatter(i, 1) - 0.6F, v = 1.1F * scatter(i, 2) - 0.6F;
        vector at = ground_at(land, u, v);
        if (at.y < 0.62F * land->height || (land->center.z > -1000 && u < 0.3F && v > -0.3F))
            continue;
        place(at, (float)i, 0.7F + 0.6F * scatter(i, 3));
        call_list(pine);
        pop_matrix();
    }
    pop_matrix();
}

/* --- Buildings --- */

static void put_box(uint32_t rgba, vector low, vector high)
{
    const vector corners[] = {
        {low.x, 0, high.z}, {high.x, 0, high.z}, {high.x, 0, low.z}, {low.x, 0, low.z}};
    for (size_t i = 0; i < 4; i++) {
        vector left = corners[i], right = corners[(i + 1) % 4];
        panel(rgba, (vector){left.x, low.y, left.z}, (vector){right.x, low.y, right.z},
              (vector){right.x, high.y, right.z}, (vector){left.x, high.y, left.z});
    }
}

static void put_tower(void)
{
    const uint32_t white = 0xFFF8F0FF, red = 0xF04038FF, iron = 0x484058FF, stone = 0xB0A098FF;
    const ring outline[] = {{84, -560, stone}, {80, -450, stone}, {70, -444, white},
                            {65, -366, red},   {60, -288, white}, {55, -210, red},
                            {50, -132, white}, {46, -66, white},  {66, -46, iron},
                            {66, -38, iron},   {36, -38, iron},   {36, -22, 0}};
    const ring roof[] = {{34, 24, iron}, {50, 22, red}, {30, 52, red},
                         {6, 70, iron},  {3, 74, iron}, {1, 110, 0}};
    const ring rail[] = {{65, -16, iron}, {65, -12, 0}};
    lathe(outline, COUNT(outline), 20);
    lathe(roof, COUNT(roof), 12);
    lathe(rail, COUNT(rail), 20);
    for (int i = 0; i < 16; i++) {
        place((vector){0}, full_turn * (float)i / 16, 1);
        put_box(iron, (vector){-1, -38, 63}, (vector){2, -14, 66});
        if (i % 2)
            put_box(iron, (vector){-2, -22, 33}, (vector){2, 24, 37});
        pop_matrix();
    }
}

static void put_cottage(void)
{
    const uint32_t wall = 0xFFF0E0FF, tiles = 0xD05038FF;
    put_box(wall, (vector){-90, -60, -55}, (vector){90, 70, 55});
    put_box(0xA89088FF, (vector){40, 80, -10}, (vector){62, 152, 12});
    for (int side = 0; side < 2; side++) {
        place((vector){0}, full_turn / 2 * (float)side, 1);
        facet(wall, (vector){90, 70, 55}, (vector){90, 70, -55}, (vector){90, 124, 0});
        panel(tiles, (vector){-100, 62, 66}, (vector){100, 62, 66}, (vector){100, 128, 0},
              (vector){-100, 128, 0});
        pop_matrix();
    }
}

static void put_boat(void)
{
    const uint32_t wood = 0x904838FF, canvas = 0xFFF4E0FF;
    const vector bow = {-105, 34, 0}, stern = {85, 28, 0}, beam = {5, 24, 30}, keel = {0, 0, 22};
    const vector top = {0, 250, 0}, belly = {42, 110, 16};
    panel(wood, bow, (vector){-72, 0, 0}, keel, beam);
    panel(wood, beam, keel, (vector){72, 0, 0}, stern);
    panel(0xE0B080FF, bow, beam, stern, (vector){5, 24, -30});
    put_box(wood, (vector){-2, 20, -2}, (vector){3, 262, 2});
    facet(canvas, top, (vector){4, 46, 0}, belly);
    facet(canvas, belly, (vector){4, 46, 0}, (vector){104, 52, 0});
    facet(canvas, top, belly, (vector){104, 52, 0});
    facet(0xFF7850FF, (vector){-4, 226, 0}, (vector){-100, 42, 0}, (vector){-14, 52, 18});
}

/* Lit from within, so they take neither light nor texture. */
static void put_windows(vector cottage, float cottage_angle)
{
    const ring lantern[] = {{33, -22, 0xFFF4B8FF}, {33, 24, 0}};
    const combiner_cycle plain = {.color.d = PRIM, .alpha.d = PRIM};
    const uint32_t warm = 0xFFD070FF;
    put_combiner(plain, plain);
    place(lamp, -0.3F, 1);
    lathe(lantern, COUNT(lantern), 12);
    for (int i = 0; i < 3; i++) {
        float y = -112 - 145 * (float)i;
        put_box(warm, (vector){-7, y - 12, 30}, (vector){7, y + 12, 51 + 9.5F * (float)i});
    }
    pop_matrix();
    place(cottage, cottage_angle, 1);
    for (int i = -1; i <= 1; i++)
        put_box(warm, (vector){52 * (float)i - 11, 22, 40}, (vector){52 * (float)i + 11, 50, 57});
    put_box(warm, (vector){-92, 26, -11}, (vector){-80, 56, 11});
    pop_matrix();
}

uint32_t write_land(const textures *art)
{
    static const island islands[] = {
        {.center = {560, 0, -40},
         .width = 860,
         .depth = 640,
         .height = 270,
         .flatness = 1,
         .cells = 34,
         .trees = 60},
        {.center = {-260, 0, 260},
         .width = 120,
         .depth = 110,
         .height = 150,
         .flatness = 0.3F,
         .cells = 7},
        {.center = {-420, 0, 150},
         .width = 80,
         .depth = 80,
         .height = 70,
         .flatness = 0.3F,
         .cells = 6},
        {.center = {820, 0, 900},
         .width = 170,
         .depth = 130,
         .height = 90,
         .flatness = 0.4F,
         .cells = 8},
        {.center = {-2900, 0, -2400},
         .width = 1300,
         .depth = 700,
         .height = 330,
         .flatness = 0.8F,
         .cells = 22,
         .trees = 50},
        {.center = {3300, 0, -3600},
         .width = 2300,
         .depth = 1200,
         .height = 1150,
         .flatness = 0.1F,
         .cells = 22},
        {.center = {-5900, 0, -7000}, .width = 2900, .depth = 1200, .height = 1500, .cells = 20},
        {.center = {500, 0, -8500}, .width = 2900, .depth = 1200, .height = 900, .cells = 20}};
    const vector cottage = {560, 262, 90};
    const float cottage_angle = 0.55F;
    uint32_t pine = write_pine(), list = begin_list();

    put_geometry_mode(0, G_ZBUFFER | G_LIGHTING | G_FOG);
    put_modes(HTX_MODE_2CYCLE | TEXTURED, HTX_RENDER_ANTIALIAS | HTX_RENDER_DEPTH_COMPARE |
                                              HTX_RENDER_DEPTH_UPDATE | HTX_RENDER_IMAGE_READ |
                                              HTX_RENDER_ALPHA_FROM_COVERAGE |
                                              HTX_BLENDER(0, HTX_BLEND_FOG_COLOR, HTX_BLEND_A_SHADE,
                                                          HTX_BLEND_PIXEL, HTX_BLEND_B_INVERSE) |
                                              HTX_BLENDER(1, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL,
                                                          HTX_BLEND_MEMORY, HTX_BLEND_B_MEMORY));
    put_combiner((combiner_cycle){.color = {.a = TEXEL, .c = SHADE}},
                 (combiner_cycle){.color = {.a = COMBINED, .c = PRIM}});
    put_texture(art->rock);
    for (size_t i = 0; i < COUNT(islands); i++)
        put_island(&islands[i], pine);
    place((vector){-620, 0, 560}, 0.45F, 0.85F);
    put_boat();
    pop_matrix();

    put_texture(art->bricks);
    place(lamp, 0, 1);
    put_tower();
    pop_matrix();
    place(cottage, cottage_angle, 1);
    put_cottage();
    pop_matrix();
    put_windows(cottage, cottage_angle);
    put_geometry_mode(G_ZBUFFER | G_LIGHTING | G_FOG, 0);
    end_list();
    return list;
}
