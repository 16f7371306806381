/* A frame as one side of a comparison has it, and how two of them differ. */
#ifndef CLI_COMPARE_SHOT_H
#define CLI_COMPARE_SHOT_H

#include "tools/cli/replayer.h"

typedef struct shot {
    picture color;              /* 0x0 if nothing was drawn */
    unsigned bits;              /* in each channel */
    uint32_t *coverage, *depth; /* one for each pixel, or NULL if this side has none */
    uint32_t *other_bits;       /* of those two words, that show in none of the above */
} shot;

static inline unsigned channel_bits(const htx_image *image)
{
    return image->size == HTX_16BIT && image->format == HTX_RGBA ? 5 : 8;
}

/* Of frame_image(), as it was drawn. */
shot take_shot(replayer *drawer);
shot take_shot_in(replayer *drawer, htx_context *drawn); /* the same images, in other memory */
void free_shot(shot *taken);

/* Coverage or depth as a grey picture. */
picture plane_picture(const shot *taken, const uint32_t *plane, bool stretch);

typedef enum channel { R, G, B, COVERAGE, DEPTH, OTHER_BITS, CHANNEL_COUNT } channel;

typedef struct channel_difference {
    bool compared;
    uint64_t pixels;
    uint32_t left, top, right, bottom; /* inclusive */
    uint32_t largest;
} channel_difference;

void note_error(channel_difference *sum, uint32_t x, uint32_t y, uint32_t error);

typedef struct shot_difference {
    unsigned bits; /* the fewer of the two sides': errors and the tolerance are in these steps */
    uint32_t tolerance;
    channel_difference any, channels[CHANNEL_COUNT];
    size_t first; /* the index of the first pixel that differs */
} shot_difference;

/* Complains and returns false if they differ in size. With a tolerance, colour alone counts. */
bool compare_shots(const shot sides[2], const char *const names[2], uint32_t tolerance,
                   shot_difference *found);

/* The first side in dark grey, with magenta where the colour differs and cyan where the rest does.
 */
picture highlight(const shot sides[2], const shot_difference *found);

/* Both sides and their difference in a row, and below that a close-up of the same. */
picture draw_difference(const shot sides[2], const shot_difference *found);

#endif
