#include "balloons_art.h"

#include <math.h>
#include <stdbool.h>

float scatter(int a, int b)
{
    uint32_t bits = (uint32_t)a * 0x9E3779B1U + (uint32_t)b * 0x85EBCA77U + 1;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 13) * 0x297A2D39U;
    return (float)(bits >> 8) / (1 << 24);
}

static float mix(float from, float to, float part)
{
    return from + (to - from) * part;
}

/* 0 at `from`, 1 at `to`, and eased between. */
static float ease(float from, float to, float value)
{
    float part = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return part * part * (3 - 2 * part);
}

static uint8_t byte_of(float level)
{
    return (uint8_t)lroundf(255 * fminf(fmaxf(level, 0), 1));
}

/* Smooth noise with `cells` bumps across a layer. */
static float noise(float column, float y, int cells)
{
    float x = column * (float)cells / LAYER_WIDTH;
    int left = ((int)floorf(x) % cells + cells) % cells;
    int right = (left + 1) % cells;
    int top = (int)floorf(y);
    float across = ease(0, 1, x - floorf(x));
    return mix(mix(scatter(left, top), scatter(right, top), across),
               mix(scatter(left, top + 1), scatter(right, top + 1), across),
               ease(0, 1, y - floorf(y)));
}

/* Octaves of it. Folding each makes peaks. */
static float fractal(float column, float y, int cells, int octaves, bool folded)
{
    float sum = 0;
    for (int octave = 0; octave < octaves; octave++) {
        float level = noise(column, ldexpf(y, octave), cells << octave);
        sum += ldexpf(folded ? 1 - fabsf(2 * level - 1) : level, -1 - octave);
    }
    return sum;
}

float skyline(int ridge, float column)
{
    static const float relief[RIDGES] = {125, 100, 80, 70, 85};
    static const int cells[RIDGES] = {4, 3, 4, 3, 2};
    float height =
        fractal(column, (float)(11 + 7 * ridge), cells[ridge], ridge < 3 ? 6 : 3, ridge < 2);
    return 3 + relief[ridge] * (1 - height);
}

/* Intensity is haze, which gathers in the valleys, and light on the slopes that face the sun. */
static void paint_ridge(layer image, int ridge)
{
    for (int x = 0; x < LAYER_WIDTH; x++) {
        float column = (float)x;
        float top = skyline(ridge, column);
        for (int y = 0; y < LAYER_HEIGHT; y++) {
            /* A row goes on in the next one, so the picture leans by a row to meet itself. */
            float row = (float)y + column / LAYER_WIDTH;
            float depth = row - top;
            float spur = column + depth * (2.4F * fractal(column, row / 26, 14, 3, false) - 1.1F);
            float slope = skyline(ridge, spur + 5) - skyline(ridge, spur - 5);
            float light = ridge < 3 ? ease(0, 2, slope) * ease(70, 0, depth) : 0;
            float haze = ease(15, 135, row + 40 * fractal(column, row / 18, 6, 3, false) - 20);
            image[y][x][0] = byte_of(0.9F * haze + 0.3F * light * (1 - haze));
            image[y][x][1] = byte_of(depth);
        }
    }
}

/* Intensity is the light from below. */
static void paint_clouds(layer image)
{
    for (int y = 0; y < LAYER_HEIGHT; y++) {
        for (int x = 0; x < LAYER_WIDTH; x++) {
            float column = (float)x;
            float row = (float)y + column / LAYER_WIDTH;
            float here = fractal(column, 40 + row / 20, 5, 5, false);
            float below = fractal(column, 40 + (row + 4) / 20, 5, 5, false);
            float band = ease(10, 80, row) * ease(186, 150, row);
            image[y][x][0] = byte_of(row / 250 + 4 * (here - below));
            image[y][x][1] = byte_of(ease(0.5F, 0.72F, here) * band);
        }
    }
}

/* Half the width of the envelope: a sphere on a cone. */
static float envelope(float y)
{
    float sphere = sqrtf(fmaxf(0.78F * 0.78F - (y + 0.17F) * (y + 0.17F), 0));
    return y < 0.33F ? sphere : y < 0.93F ? mix(0.6F, 0.14F, (y - 0.33F) / 0.6F) : 0;
}

static float balloon(mask_name name, float x, float y)
{
    if (fabsf(x) >= envelope(y))
        return 0;
    float longitude = asinf(x / envelope(y));
    float latitude = y - 0.1F * cosf(longitude) + 0.06F * fabsf(sinf(5 * longitude));
    switch (name) {
    case BALLOON_GORES: return cosf(7.5F * longitude) < 0 ? 1 : 0;
    case BALLOON_BANDS: return cosf(11 * latitude + 2) > 0.25F ? 1 : 0;
    case BALLOON_SHADE: return ease(0.7F, -1.6F, longitude - 0.5F * (y * y - 0.2F));
    case BALLOON_SHINE: return ease(0.4F, 1.5F, longitude) + ease(0.4F, 1, y);
    default: return 1;
    }
}

static bool in_tower(float x, float y)
{
    bool body = y > -0.6F && y < 0.97F && fabsf(x) < mix(0.2F, 0.4F, (y + 0.6F) / 1.57F);
    bool cap = y < -0.56F && hypotf(x, 0.8F * (y + 0.56F)) < 0.26F;
    bool gallery = fabsf(x) < 0.5F && (fabsf(y - 0.42F) < 0.03F || fabsf(y - 0.3F) < 0.012F ||
                                       (fabsf(y - 0.36F) < 0.06F && cosf(51 * x) > 0.6F));
    return body || cap || gallery;
}

static bool in_outline(mask_name name, float x, float y)
{
    float side = fabsf(x);
    switch (name) {
    case BASKET:
        return (y > 0.3F && y < 0.9F && side < 0.45F - 0.1F * y) ||
               (fabsf(y) < 0.9F && y <= 0.3F && fabsf(side - 0.42F + 0.1F * y) < 0.05F);
    case PINE:
        return fabsf(y) < 0.96F &&
               side < (y > 0.8F ? 0.05F : (y + 0.96F) * (0.15F + 0.13F * fmodf(5 * y + 6, 1)));
    case TOWER: return in_tower(x, y);
    case SAIL:
        return fabsf(y) < 0.95F &&
               (side < 0.035F || (x > 0 && x < 0.42F && y < 0.55F &&
                                  (cosf(31.4F * x) > 0.7F || cosf(33.5F * y) > 0.6F)));
    case BIRD: return fabsf(y + 0.32F * sinf(2.7F * side)) < 0.14F * (0.95F - side);
    default: return hypotf(x, y) < 0.95F;
    }
}

/* How much of the point (x, y) a mask covers. Both go from -1 to 1. */
static float cover(mask_name name, float x, float y)
{
    if (name >= BALLOON && name <= BALLOON_SHINE)
        return balloon(name, x, y);
    switch (name) {
    case RAMP: return (y + 1) / 2;
    case GLOW: return powf(fmaxf(1 - hypotf(x, y) / 0.97F, 0), 2);
    case SPARKLE: return ease(1, 0.4F, sqrtf(fabsf(x)) + sqrtf(fabsf(y)));
    default: return in_outline(name, x, y) ? 1 : 0;
    }
}

static void paint_mask(mask image, mask_name name)
{
    enum { GRID = 4, SAMPLES = GRID * GRID };
    const float step = 2.0F / (MASK_SIDE * GRID);
    for (int y = 0; y < MASK_SIDE; y++) {
        for (int x = 0; x < MASK_SIDE; x++) {
            float sum = 0;
            for (int i = 0; i < SAMPLES; i++) {
                int across = GRID * x + i % GRID;
                int down = GRID * y + i / GRID;
                sum +=
                    cover(name, step * ((float)across + 0.5F) - 1, step * ((float)down + 0.5F) - 1);
            }
            image[y][x] = byte_of(sum / SAMPLES);
        }
    }
}

void paint_art(balloons_art *art)
{
    for (int name = 0; name < MASKS; name++)
        paint_mask(art->masks[name], (mask_name)name);
    for (int ridge = 0; ridge < RIDGES; ridge++)
        paint_ridge(art->ridges[ridge], ridge);
    paint_clouds(art->clouds);
}
