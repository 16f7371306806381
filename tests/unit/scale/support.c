#include "tests/unit/scale/support.h"

#include <math.h>
#include <stdlib.h>

static void clear(scene *self, htx_size pixel_size, uint32_t address, uint32_t value)
{
    uint32_t width = WIDTH * self->size;
    uint32_t height = HEIGHT * self->size;
    draw_to(&self->b, pixel_size, address, width, height);
    put(&self->b, HTX_OP_SET_FILL_COLOR, 0, value);
    put(&self->b, HTX_OP_FILL_RECTANGLE, pair(4 * (width - 1), 4 * (height - 1)), 0);
}

scene open_scene(unsigned scale, uint32_t size, htx_size pixel_size)
{
    scene self = {begin_case(), new_context((htx_desc){.rdram_size = 1 << 20, .scale = scale}),
                  size};
    ASSERT_OK(htx_write_rdram(self.context, TEXTURE, self.b.made->memory, 2 * 32 * 32));
    load_32_by_32(&self.b, TEXTURE, 32);
    put(&self.b, HTX_OP_SET_OTHER_MODES, HTX_FILL << 20, 0);
    put(&self.b, HTX_OP_SET_DEPTH_IMAGE, 0, DEPTH);
    clear(&self, HTX_16BIT, DEPTH, 0xFFFCFFFC);
    clear(&self, pixel_size, COLOR, pixel_size == HTX_16BIT ? 0x00010001 : 0xFF);
    submit(&self);
    return self;
}

void set_modes(scene *self, uint32_t modes, uint32_t render, formula color, formula alpha)
{
    put(&self->b, HTX_OP_SET_OTHER_MODES, PLAIN_MODES | modes, render);
    combine(&self->b, color, alpha);
}

static int32_t fixed(double value)
{
    return (int32_t)llround(value * 65536);
}

static double slope(const vertex *from, const vertex *to)
{
    return to->y > from->y ? (to->x - from->x) / (to->y - from->y) : 0;
}

/* Its start is where the major edge crosses the top of the first scanline. */
static plane plane_through(const vertex v[3], double a, double b, double c)
{
    double area = (v[1].x - v[0].x) * (v[2].y - v[0].y) - (v[2].x - v[0].x) * (v[1].y - v[0].y);
    double per_x = ((b - a) * (v[2].y - v[0].y) - (c - a) * (v[1].y - v[0].y)) / area;
    double per_y = ((c - a) * (v[1].x - v[0].x) - (b - a) * (v[2].x - v[0].x)) / area;
    double start = a + (per_y + per_x * slope(v, v + 2)) * (floor(v[0].y) - v[0].y);
    return (plane){fixed(start), fixed(per_x), fixed(per_y)};
}

static int by_height(const void *a, const void *b)
{
    double difference = ((const vertex *)a)->y - ((const vertex *)b)->y;
    return (difference > 0) - (difference < 0);
}

static uint32_t quarters(double y)
{
    return (uint32_t)(int32_t)(4 * y) & 0x3FFF;
}

void put_triangle(scene *self, vertex a, vertex b, vertex c)
{
    builder *to = &self->b;
    vertex v[3] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        v[i].x *= self->size;
        v[i].y *= self->size;
    }
    qsort(v, 3, sizeof *v, by_height);
    double major = slope(v, v + 2);
    double above = floor(v[0].y) - v[0].y;
    uint32_t left_major = v[0].x + major * (v[1].y - v[0].y) < v[1].x;
    put(to, HTX_OP_TRIANGLE | HTX_TRIANGLE_SHADE | HTX_TRIANGLE_TEXTURE | HTX_TRIANGLE_DEPTH,
        left_major << 23 | quarters(v[2].y), quarters(v[1].y) << 16 | quarters(v[0].y));
    const double edges[6] = {v[1].x,
                             slope(v + 1, v + 2),
                             v[0].x + major * above,
                             major,
                             v[0].x + slope(v, v + 1) * above,
                             slope(v, v + 1)};
    for (size_t i = 0; i < 6; i++)
        put_word(to, (uint32_t)fixed(edges[i]));

    plane planes[8] = {0};
    for (size_t i = 0; i < 4; i++)
        planes[i] = plane_through(v, v[0].shade[i], v[1].shade[i], v[2].shade[i]);
    for (size_t i = 0; i < 2; i++)
        planes[4 + i] =
            plane_through(v, 32 * v[0].texture[i], 32 * v[1].texture[i], 32 * v[2].texture[i]);
    gen_put_planes(to, planes, fixed(major));
    gen_put_planes(to, planes + 4, fixed(major));
    plane depth = plane_through(v, v[0].depth, v[1].depth, v[2].depth);
    put_gfx(to, (htx_gfx){(uint32_t)depth.start, (uint32_t)depth.per_x});
    put_gfx(to, (htx_gfx){(uint32_t)(depth.per_y + llround((double)depth.per_x * major)),
                          (uint32_t)depth.per_y});
}

static vertex any_vertex(builder *b)
{
    vertex made = {between(b, -40, 4 * WIDTH + 40) / 4., between(b, -40, 4 * HEIGHT + 40) / 4.,
                   .depth = between(b, 8000, 24000)};
    for (size_t i = 0; i < 4; i++)
        made.shade[i] = i < 3 ? between(b, 60, 250) : 255;
    made.texture[0] = made.x * 0.6 + made.y * 0.3;
    made.texture[1] = made.y * 0.6 - made.x * 0.3;
    return made;
}

void put_triangles(scene *self)
{
    builder dice = {.random = 7};
    for (unsigned i = 0; i < 8; i++) {
        vertex v[3];
        for (size_t j = 0; j < 3; j++)
            v[j] = any_vertex(&dice);
        v[0].x -= i == 0 ? 900 : 0;
        set_modes(self, HTX_MODE_BILERP, AA | READ | TEST | UPDATE | EDGES | SMOOTH,
                  i % 2 ? (formula)TIMES(TEXEL0, SHADE) : (formula)JUST(SHADE),
                  (formula)JUST(SHADE));
        put_triangle(self, v[0], v[1], v[2]);
    }
}

void submit(scene *self)
{
    ASSERT_OK(htx_submit(self->context, self->b.made->words, self->b.made->count));
    self->b.made->count = 0;
}

static htx_image color_image(scene *self)
{
    htx_image image = htx_drawn_image(self->context);
    return (htx_image){COLOR, WIDTH * self->size, HEIGHT * self->size, HTX_RGBA, image.size};
}

void read_fine(scene *self, image_picture *to)
{
    htx_image image = color_image(self);
    to->width = image.width * htx_get_desc(self->context)->scale;
    to->height = image.height * htx_get_desc(self->context)->scale;
    ASSERT_OK(htx_read_scaled_rgba8(self->context, &image, *to->pixels, (size_t)4 * to->width));
}

void read_enlarged(scene *self, uint32_t times, image_picture *to)
{
    static image_picture plain;
    htx_image image = color_image(self);
    ASSERT_OK(htx_read_rgba8(self->context, &image, *plain.pixels, (size_t)4 * image.width));
    to->width = image.width * times;
    to->height = image.height * times;
    for (uint32_t i = 0; i < to->width * to->height; i++)
        memcpy(to->pixels[i],
               plain.pixels[i / to->width / times * image.width + i % to->width / times], 4);
}

size_t count_differences(const image_picture *a, const image_picture *b, int tolerance)
{
    cr_assert(a->width == b->width && a->height == b->height);
    size_t count = 0;
    for (uint32_t i = 0; i < a->width * a->height; i++) {
        bool differs = false;
        for (size_t channel = 0; channel < 4; channel++)
            differs |= abs(a->pixels[i][channel] - b->pixels[i][channel]) > tolerance;
        count += differs;
    }
    return count;
}

size_t count_detail(scene *self)
{
    static image_picture fine;
    static image_picture enlarged;
    read_fine(self, &fine);
    read_enlarged(self, htx_get_desc(self->context)->scale, &enlarged);
    return count_differences(&fine, &enlarged, 0);
}
