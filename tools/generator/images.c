/* The colour and depth images, the scissor that keeps drawing inside the window, and scanout. */
#include "builder.h"

enum { SMALL_PIXELS = 1536, LARGE_PIXELS = IMAGE_SLOT / 4 - 128 };

static uint32_t any_width(builder *b)
{
    if (b->made->large) /* threads share only even widths */
        return (uint32_t)(chance(b, 60) ? 8 * between(b, 5, 20)
                                        : ONE_OF(b, 16, 46, 100, 292, 320, 640));
    if (wild(b))
        return (uint32_t)(chance(b, 50) ? between(b, 1, 8) : between(b, 1, 1024));
    if (b->backdrop || (b->flat && chance(b, 20)))
        return (uint32_t)between(b, 100, 340);
    if (chance(b, 12))
        return (uint32_t)ONE_OF(b, 160, 256, 320, 320, 640, 1024);
    return (uint32_t)(chance(b, 60) ? 8 * between(b, 2, 12) : between(b, 9, 100));
}

/* The address of the first row that will be drawn. */
static uint32_t place(builder *b, uint32_t slot, uint32_t bytes)
{
    uint32_t room = IMAGE_SLOT - bytes;
    if (slot == b->outer_slot && chance(b, 25)) {
        uint32_t outside = wild(b) ? below(b, bytes) : 0;
        return b->at_end ? slot + room + outside : slot - outside;
    }
    uint32_t offset = below(b, room);
    return slot + (offset & (wild(b) ? ~0U : chance(b, 70) ? ~63U : ~7U));
}

/* An image on top of another, or some pixels or a row further on. */
static uint32_t overlapping(builder *b, uint32_t address)
{
    uint32_t pick = below(b, 4);
    return address + (pick == 0   ? 0
                      : pick == 1 ? 2 * b->image.width
                                  : 2 * below(b, pick == 2 ? 12 : b->image.width + 4));
}

void gen_choose_images(builder *b)
{
    htx_image *image = &b->image;
    image->size = !b->backdrop && chance(b, 28) ? HTX_32BIT : HTX_16BIT;
    if (chance(b, 8) || wild(b))
        image->size = (uint8_t)(chance(b, 30) ? HTX_4BIT : b->portable ? HTX_16BIT : HTX_8BIT);
    image->format = (uint8_t)(wild(b) ? below(b, 8) : image->size < HTX_16BIT ? HTX_I : HTX_RGBA);
    image->width = any_width(b);
    uint32_t pixels = b->made->large ? LARGE_PIXELS : SMALL_PIXELS;
    /* angrylion overruns its table of spans if the scissor reaches row 1023. */
    uint32_t rows = b->portable ? 1022 : 1023;
    image->height = at_most(pixels / image->width + (pixels < 2 * image->width), rows);
    b->top = chance(b, 15) ? below(b, rows + 1 - image->height) : 0;

    bool color_outside = chance(b, 70);
    uint32_t row_bytes = image->width << (image->size ? image->size - 1 : 0);
    uint32_t color =
        place(b, color_outside ? b->outer_slot : b->inner_slot, row_bytes * image->height);
    uint32_t depth =
        place(b, color_outside ? b->inner_slot : b->outer_slot, 2 * image->width * image->height);
    if (b->portable && image->size == HTX_16BIT)
        color &= ~1U; /* or copy mode would write single bytes */
    /* Both start from the place of the larger, or its end would lie outside the window. */
    if (chance(b, 4) || wild(b)) {
        color = depth = image->size >= HTX_16BIT ? color : depth;
        uint32_t *later = chance(b, 50) ? &depth : &color;
        *later = overlapping(b, *later);
    }

    image->address = (color - b->top * row_bytes) & 0xFFFFFF;
    b->depth_address = (depth - b->top * 2 * image->width) & 0xFFFFFF;
    put_gfx(b, htx_dp_set_color_image(image->format, image->size, image->width, image->address));
    put(b, HTX_OP_SET_DEPTH_IMAGE, 0, b->depth_address);
    gen_choose_scissor(b);
}

void gen_choose_scissor(builder *b)
{
    uint32_t left = 0;
    uint32_t right = 4 * b->image.width;
    uint32_t top = 4 * b->top;
    uint32_t bottom = top + 4 * b->image.height;
    if (chance(b, 30)) {
        uint32_t whole = chance(b, 60) ? ~3U : ~0U;
        left += below(b, b->image.width + 1) & whole;
        right -= below(b, b->image.width + 1) & whole;
        top += below(b, b->image.height + 1) & whole;
        bottom -= below(b, b->image.height + 1) & whole;
    }
    /* Rows of bytes that run into each other share hidden bits. */
    if (wild(b) || (b->image.size == HTX_8BIT && chance(b, 25)))
        right += chance(b, 80) ? below(b, 64) : below(b, 4096);
    uint32_t field = chance(b, 2) || wild(b) ? below(b, 4) : 0;
    put(b, HTX_OP_SET_SCISSOR, pair(left, top), field << 24 | pair(at_most(right, 0xFFF), bottom));
}

void gen_choose_scanout(builder *b)
{
    uint32_t *vi = b->made->vi;
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        vi[i] = any(b);
    if (wild(b))
        return;

    /* A small active area, since a whole field takes the reference as long as 50 cases. */
    bool pal = chance(b, 25);
    uint32_t left = (uint32_t)(between(b, -8, 500) + (pal ? 128 : 108));
    uint32_t top = (uint32_t)(between(b, -8, 480) + (pal ? 44 : 34));
    vi[HTX_VI_CONTROL] = (vi[HTX_VI_CONTROL] & ~3U) | (b->image.size == HTX_32BIT ? 3 : 2);
    vi[HTX_VI_ORIGIN] = chance(b, 50) ? b->outer_slot : b->inner_slot + below(b, IMAGE_SLOT);
    vi[HTX_VI_WIDTH] = b->image.width;
    vi[HTX_VI_V_SYNC] = pal ? 625 : 525;
    vi[HTX_VI_H_VIDEO] = left << 16 | at_most(left + (uint32_t)between(b, 16, 660), 1023);
    vi[HTX_VI_V_VIDEO] = top << 16 | (top + (uint32_t)between(b, 2, 60));
    for (unsigned i = HTX_VI_X_SCALE; i <= HTX_VI_Y_SCALE; i++)
        vi[i] = chance(b, 60) ? (uint32_t)ONE_OF(b, 512, 1024) : vi[i] & 0x03FF07FF;
}
