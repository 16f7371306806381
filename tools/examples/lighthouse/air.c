/* All that is coloured by its vertices and lets the rest show through: sky, waves and lamplight. */
#include "scenery.h"

#include "tools/common/common.h"

#include <math.h>

static const vector sun = {-2900, 620, -11000};

/* `at` gives the vertex for a place from 0 to 1 each way. */
static void put_grid(vertex (*at)(float u, float v), int columns, int rows)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            float left = (float)column / (float)columns,
                  right = (float)(column + 1) / (float)columns;
            float low = (float)row / (float)rows, high = (float)(row + 1) / (float)rows;
            put_triangle(at(left, low), at(right, low), at(right, high));
            put_triangle(at(left, low), at(right, high), at(left, high));
        }
    }
}

static uint32_t with_alpha(uint32_t rgba, float alpha)
{
    return mix(rgba & ~0xFFU, rgba | 0xFF, alpha);
}

/* The vertices' colour, as opaque as their alpha times the texel. */
static void begin_veil(uint32_t texture)
{
    const combiner_cycle veil = {.color.d = SHADE, .alpha = {.a = TEXEL, .c = SHADE}};
    put_modes(HTX_MODE_1CYCLE | TEXTURED, HTX_RENDER_IMAGE_READ | HTX_RENDER_FORCE_BLEND |
                                              HTX_RENDER_COVERAGE_SAVE |
                                              HTX_BLENDER(0, HTX_BLEND_PIXEL, HTX_BLEND_A_PIXEL,
                                                          HTX_BLEND_MEMORY, HTX_BLEND_B_INVERSE));
    put_combiner(veil, veil);
    put_texture(texture);
}

static void put_glow(vector at, float width, float height, uint32_t rgba)
{
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float right = (float)(i & 1), up = (float)(i >> 1);
        corners[i] =
            (vertex){.position = {at.x + (right - 0.5F) * width, at.y + (up - 0.5F) * height, at.z},
                     .rgba = rgba,
                     .s = right * TEXTURE_SIDE,
                     .t = up * TEXTURE_SIDE};
    }
    put_triangle(corners[0], corners[1], corners[3]);
    put_triangle(corners[0], corners[3], corners[2]);
}

static vertex on_sky(float u, float v)
{
    static const uint32_t stops[] = {0xF8B088FF, 0xF09088FF, 0xC07898FF, 0x8064A0FF,
                                     0x4C5094FF, 0x2C3878FF, 0x1C2860FF};
    vector at = {18000 * (u - 0.5F), 8000 * v - 400, sun.z - 200};
    float level = fminf(fmaxf(at.y / 1150, 0), 5.99F);
    uint32_t color = mix(stops[(int)level], stops[(int)level + 1], fmodf(level, 1));
    float from_sun = hypotf((at.x - sun.x) / 2.2F, at.y - sun.y);
    return (vertex){.position = at,
                    .rgba = mix(color, 0xFFDC98FF, 0.9F * expf(-from_sun * from_sun / 2.6e6F))};
}

static vertex on_clouds(float u, float v)
{
    vector at = {14000 * (u - 0.5F), 1500, -10500 * v};
    float from_sun = fabsf(at.x / (2400 - at.z) - sun.x / (2400 - sun.z));
    uint32_t color = mix(mix(0x8868A0FF, 0xFFA890FF, ramp(v, 0, 0.45F)), 0xFFE8B0FF,
                         ramp(v, 0.15F, 0.8F) * ramp(from_sun, 0.6F, 0));
    return (vertex){.position = at,
                    .rgba = with_alpha(color, 0.9F * ramp(v, 1, 0.55F)),
                    .s = at.x / 95,
                    .t = at.z / 62};
}

uint32_t write_sky(const textures *art)
{
    const combiner_cycle shade = {.color.d = SHADE, .alpha.d = SHADE};
    uint32_t list = begin_list();
    put_modes(HTX_MODE_1CYCLE | TEXTURED, HTX_RENDER_COVERAGE_FULL);
    put_combiner(shade, shade);
    put_grid(on_sky, 24, 20);
    begin_veil(art->glow);
    put_glow(sun, 5200, 3400, 0xFFE8B0A0);
    for (int i = 0; i < 3; i++)
        put_glow(sun, 1300, 1300, 0xFFFCE8FF);
    begin_veil(art->clouds);
    put_grid(on_clouds, 14, 14);
    end_list();
    return list;
}

/* Rows lie closer together near the eye. The crests catch the sun along its path. */
static vertex on_sea(float u, float v)
{
    float distance = 800 / (1 - 0.9F * v), across = 1.3F * (u - 0.5F);
    vector at = {across * distance, 0, 2400 - distance};
    float glitter = ramp(fabsf(across - sun.x / (2400 - sun.z)), 0.13F, 0);
    uint32_t color = mix(mix(0x7888C8FF, 0xF0A8A0FF, v), 0xFFF0C0FF, glitter);
    return (vertex){.position = at,
                    .rgba = with_alpha(color, (0.3F + 0.7F * glitter) * ramp(v, 1, 0.8F)),
                    .s = at.x / 7,
                    .t = at.z / 6};
}

uint32_t write_waves(const textures *art)
{
    uint32_t list = begin_list();
    begin_veil(art->ripples);
    put_grid(on_sea, 32, 12);
    end_list();
    return list;
}

static vertex on_beam(float u, float v)
{
    float reach = 1400 * u, spread = (2 * v - 1) * (22 + reach / 11);
    return (vertex){.position = {lamp.x - reach, lamp.y + spread + reach / 30, lamp.z + 60},
                    .rgba =
                        with_alpha(0xFFF0C0FF, 0.8F * (1 - u) * ramp(fabsf(2 * v - 1), 1, 0.2F)),
                    .s = TEXTURE_SIDE / 2.0F,
                    .t = TEXTURE_SIDE / 2.0F};
}

uint32_t write_lamplight(const textures *art)
{
    uint32_t list = begin_list();
    begin_veil(art->glow);
    put_grid(on_beam, 12, 10);
    put_glow(lamp, 420, 420, 0xFFE0A080);
    put_glow(lamp, 130, 130, 0xFFFFF0E0);
    end_list();
    return list;
}
