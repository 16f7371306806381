#include "scenery.h"

#include <math.h>

float scatter(int a, int b)
{
    uint32_t hash = (uint32_t)a * 0x9E3779B1U + (uint32_t)b * 0x85EBCA77U;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 13) * 0x297A2D39U;
    return (float)(hash >> 16) / 65535;
}

float ramp(float value, float from, float to)
{
    float share = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

float noise(float x, float y, int period)
{
    int column = (int)floorf(x), row = (int)floorf(y);
    float right = ramp(x - (float)column, 0, 1), down = ramp(y - (float)row, 0, 1), sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (i % 2 ? right : 1 - right) * (i / 2 ? down : 1 - down) *
               scatter((column + i % 2) % period, (row + i / 2) % period + 100 * period);
    return sum;
}

uint32_t mix(uint32_t from_rgba, uint32_t to_rgba, float share)
{
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        float from = (float)(from_rgba >> shift & 255), to = (float)(to_rgba >> shift & 255);
        mixed |= (uint32_t)lroundf(from + (to - from) * share) << shift;
    }
    return mixed;
}

/* Each of these gives a texel, from 0 to 1, at a place from 0 to 1 each way. */

static float octaves(float s, float t, int coarsest)
{
    float sum = 0;
    for (int fineness = 1; fineness <= 8; fineness *= 2) {
        int period = coarsest * fineness;
        sum += 0.53F / (float)fineness * noise(s * (float)period, t * (float)period, period);
    }
    return sum;
}

static float rock(float s, float t)
{
    return 0.68F + 0.32F * ramp(octaves(s, t, 4), 0.2F, 0.7F);
}

static float bricks(float s, float t)
{
    int row = (int)(8 * t);
    float along = 4 * s + (float)(row % 2) / 2;
    bool is_mortar = fmodf(8 * t, 1) < 0.12F || fmodf(along, 1) < 0.06F;
    return is_mortar ? 0.76F : 0.9F + 0.1F * scatter((int)along % 4, row);
}

static float clouds(float s, float t)
{
    return ramp(octaves(s, t, 4), 0.46F, 0.76F);
}

static float ripples(float s, float t)
{
    return ramp(octaves(s, t, 8), 0.5F, 0.8F);
}

static float glow(float s, float t)
{
    float inside = fmaxf(1 - hypotf(2 * s - 1, 2 * t - 1) / 0.95F, 0);
    return fminf(1.5F * inside * inside, 1);
}

static uint32_t store_texture(float (*texel)(float s, float t))
{
    uint8_t texels[TEXTURE_SIDE][TEXTURE_SIDE];
    for (int t = 0; t < TEXTURE_SIDE; t++)
        for (int s = 0; s < TEXTURE_SIDE; s++)
            texels[t][s] = (uint8_t)(255 * texel((float)s / TEXTURE_SIDE, (float)t / TEXTURE_SIDE));
    return store(texels, sizeof texels);
}

textures store_textures(void)
{
    textures art;
    art.rock = store_texture(rock);
    art.bricks = store_texture(bricks);
    art.clouds = store_texture(clouds);
    art.ripples = store_texture(ripples);
    art.glow = store_texture(glow);
    return art;
}
