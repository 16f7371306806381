/* Choosing a TLUT. The picture's colours are cut into boxes, always where that removes the most
 * error. Each entry is then moved, a few times over, to the mean of the pixels nearest to it. */
#include "tools/cli/texture/texels.h"

#include <stdlib.h>
#include <string.h>

enum { COLORS = 1 << 16, ROUNDS = 6 };

/* The distinct colours of a picture. The channels are R, G and B, or intensity and alpha. */
typedef struct census {
    uint32_t uses[COLORS];    /* by colour */
    uint8_t index_of[COLORS]; /* by colour */
    uint16_t colors[COLORS];
    uint8_t channels[3][COLORS];
    size_t count;
} census;

static void split(uint32_t color, htx_format format, uint8_t channels[3])
{
    if (format == HTX_IA)
        memcpy(channels, (uint8_t[]){(uint8_t)(color >> 8), (uint8_t)color, 0}, 3);
    else
        for (unsigned k = 0; k < 3; k++)
            channels[k] = widen_channel(color >> (11 - 5 * k), 5);
}

static uint16_t join(const uint8_t channels[3], htx_format format)
{
    if (format == HTX_IA)
        return (uint16_t)(channels[0] << 8 | channels[1]);
    return (uint16_t)(narrow_channel(channels[0], 5) << 11 | narrow_channel(channels[1], 5) << 6 |
                      narrow_channel(channels[2], 5) << 1 | 1);
}

static bool is_clear(uint32_t color, htx_format format)
{
    return !(color & (format == HTX_IA ? 255 : 1));
}

static void list_colors(census *all, htx_format format, bool clear)
{
    for (uint32_t color = 0; color < COLORS; color++)
        if (all->uses[color] && is_clear(color, format) == clear) {
            uint8_t channels[3];
            split(color, format, channels);
            for (size_t k = 0; k < 3; k++)
                all->channels[k][all->count] = channels[k];
            all->colors[all->count++] = (uint16_t)color;
        }
}

static void find_nearest(census *all, htx_format format, const uint16_t *palette, size_t first,
                         size_t end)
{
    uint8_t entries[256][3];
    for (size_t n = first; n < end; n++)
        split(palette[n], format, entries[n]);
    for (size_t i = 0; i < all->count; i++) {
        int least = INT32_MAX; /* the squared distance, over the index */
        for (size_t n = first; n < end; n++) {
            int a = entries[n][0] - all->channels[0][i], b = entries[n][1] - all->channels[1][i];
            int c = entries[n][2] - all->channels[2][i],
                rank = (a * a + b * b + c * c) << 8 | (int)n;
            least = rank < least ? rank : least;
        }
        all->index_of[all->colors[i]] = (uint8_t)least;
    }
}

static void move_to_means(const census *all, htx_format format, uint16_t *palette)
{
    uint64_t sums[256][3] = {0}, uses[256] = {0};
    for (size_t i = 0; i < all->count; i++) {
        size_t color = all->colors[i], n = all->index_of[color];
        uses[n] += all->uses[color];
        for (size_t k = 0; k < 3; k++)
            sums[n][k] += (uint64_t)all->uses[color] * all->channels[k][i];
    }
    for (size_t n = 0; n < 256; n++) {
        if (!uses[n])
            continue;
        uint8_t mean[3];
        for (size_t k = 0; k < 3; k++)
            mean[k] = (uint8_t)((sums[n][k] + uses[n] / 2) / uses[n]);
        palette[n] = join(mean, format);
    }
}

/* The best way to cut a box in two: colours whose channel is above `level` leave it. */
typedef struct cut {
    double gain; /* by how much the squared error falls. 0 if the box has one colour */
    size_t channel, level;
} cut;

typedef struct moments {
    double uses, sums[3];
} moments;

static void add_moments(moments *to, const moments *more, double times)
{
    to->uses += times * more->uses;
    for (size_t k = 0; k < 3; k++)
        to->sums[k] += times * more->sums[k];
}

static double gain_of(const moments *low, const moments *whole)
{
    moments high = *whole;
    add_moments(&high, low, -1);
    if (low->uses == 0 || high.uses == 0)
        return 0;
    double distance = 0; /* squared, between the halves' means */
    for (size_t k = 0; k < 3; k++) {
        double gap = low->sums[k] / low->uses - high.sums[k] / high.uses;
        distance += gap * gap;
    }
    return distance * low->uses * high.uses / whole->uses;
}

static cut best_cut(const census *all, size_t box)
{
    moments whole = {0}, at_level[3][256] = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (all->index_of[all->colors[i]] != box)
            continue;
        moments one = {1, {all->channels[0][i], all->channels[1][i], all->channels[2][i]}};
        add_moments(&whole, &one, all->uses[all->colors[i]]);
        for (size_t k = 0; k < 3; k++)
            add_moments(&at_level[k][all->channels[k][i]], &one, all->uses[all->colors[i]]);
    }
    cut best = {0};
    for (size_t k = 0; k < 3; k++) {
        moments low = {0};
        for (size_t level = 0; level < 256; level++) {
            add_moments(&low, &at_level[k][level], 1);
            double gain = gain_of(&low, &whole);
            if (gain > best.gain)
                best = (cut){gain, k, level};
        }
    }
    return best;
}

/* There are more colours than entries, so some box can always be cut. */
static void cut_into_boxes(census *all, size_t first, size_t end)
{
    cut cuts[256];
    for (size_t i = 0; i < all->count; i++)
        all->index_of[all->colors[i]] = (uint8_t)first;
    cuts[first] = best_cut(all, first);
    for (size_t added = first + 1; added < end; added++) {
        size_t box = first;
        for (size_t n = first; n < added; n++)
            box = cuts[n].gain > cuts[box].gain ? n : box;
        for (size_t i = 0; i < all->count; i++)
            if (all->index_of[all->colors[i]] == box &&
                all->channels[cuts[box].channel][i] > cuts[box].level)
                all->index_of[all->colors[i]] = (uint8_t)added;
        cuts[box] = best_cut(all, box);
        cuts[added] = best_cut(all, added);
    }
}

static void reduce(census *all, htx_format format, uint16_t *palette, size_t first, size_t end)
{
    cut_into_boxes(all, first, end);
    for (int round = 0; round < ROUNDS; round++) {
        move_to_means(all, format, palette);
        find_nearest(all, format, palette, first, end);
    }
}

static void keep(census *all, uint16_t *palette, size_t first)
{
    for (size_t i = 0; i < all->count; i++) {
        palette[first + i] = all->colors[i];
        all->index_of[all->colors[i]] = (uint8_t)(first + i);
    }
}

void index_colors(uint16_t *pixels, size_t pixel_count, htx_format format, uint16_t *palette,
                  size_t capacity)
{
    census *all = allocate(sizeof *all);
    for (size_t i = 0; i < pixel_count; i++)
        all->uses[pixels[i]]++;
    list_colors(all, format, true);
    size_t clear_count = all->count, first = 0;
    list_colors(all, format, false);
    if (all->count > capacity && clear_count) {
        /* All that is clear shares index 0. */
        palette[first++] = 0;
        all->count = 0;
        list_colors(all, format, false);
    }
    if (first + all->count > capacity)
        reduce(all, format, palette, first, capacity);
    else
        keep(all, palette, first);
    for (size_t i = 0; i < pixel_count; i++)
        pixels[i] = all->index_of[pixels[i]];
    free(all);
}
