/* Generated cases at each scale: memory is as at scale 1, and the pictures are the reference's. */
#include "tests/support/core.h"
#include "tests/unit/rdp/sharing.h"

#include <stdlib.h>

enum { CASES = 24, THREADS = 3 };

typedef struct pictures {
    uint8_t *bytes;
    size_t size;
} pictures;

static uint8_t *add_picture(pictures *all, size_t size)
{
    uint8_t *bytes = calloc(1, all->size + size + 1);
    cr_assert(bytes != NULL);
    if (all->size)
        memcpy(bytes, all->bytes, all->size);
    free(all->bytes);
    *all = (pictures){bytes, all->size + size};
    return bytes + all->size - size;
}

static void add_image(pictures *all, htx_context *context, htx_image image)
{
    size_t scale = htx_get_desc(context)->scale;
    size_t stride = 4 * scale * image.width;
    image.height = at_most(image.height, GEN_WINDOW / (image.width + 1));
    if (image.address < GEN_WINDOW && image.width) /* one that leaves RDRAM is only enlarged */
        image.height = at_most(image.height,
                               (GEN_WINDOW - image.address) / (image.width << image.size >> 1 | 1));
    ASSERT_OK(htx_read_scaled_rgba8(context, &image,
                                    add_picture(all, stride * scale * image.height), stride));
}

/* The colour image, the depth image and the scanout. */
static pictures draw_case(const gen_case *made, htx_context *context)
{
    pictures all = {0};
    gen_stage(made, context);
    gen_draw(made, context);
    htx_registers chip;
    htx_get_registers(context, &chip);
    htx_image image = htx_drawn_image(context);
    add_image(&all, context, image);
    add_image(&all, context,
              (htx_image){chip.depth_address, image.width, image.height, HTX_RGBA, HTX_16BIT});
    if (made->scans_out) {
        size_t stride = (size_t)4 * htx_picture_width(context);
        size_t size = stride * htx_picture_height(context);
        ASSERT_OK(htx_scanout(context, add_picture(&all, size), stride, size));
    }
    return all;
}

static void compare_at(unsigned scale, uint64_t first, uint64_t end)
{
    htx_context *plain[] = {new_context((htx_desc){.layout = HTX_LAYOUT_WORDS}),
                            new_context((htx_desc){.layout = HTX_LAYOUT_CONSOLE})};
    htx_context *reference = new_context((htx_desc){.backend = HTX_BACKEND_REF, .scale = scale});
    htx_context *others[2 * HTX_BACKEND_COUNT];
    size_t count = 0;
    for (htx_backend backend = HTX_BACKEND_REF + 1; backend < HTX_BACKEND_COUNT; backend++)
        for (unsigned i = 0; i < 2 && htx_backend_available(backend); i++) {
            others[count] = new_context((htx_desc){
                .backend = backend, .scale = scale, .layout = (htx_layout)((backend + i) % 2)});
            ASSERT_OK(give_threads(others[count++], i && GEN_HAS_THREADS ? THREADS : 1));
        }

    gen_source *source = gen_open(scale, GEN_WINDOW, false);
    for (uint64_t number = first; number < end; number++) {
        const gen_case *made = gen_make_case(source, number);
        for (size_t i = 0; i <= HTX_LAYOUT_CONSOLE; i++)
            free(draw_case(made, plain[i]).bytes);
        pictures wanted = draw_case(made, reference);
        assert_alike(plain[HTX_LAYOUT_WORDS], reference);
        for (size_t i = 0; i < count; i++) {
            pictures got = draw_case(made, others[i]);
            assert_alike(plain[htx_get_desc(others[i])->layout], others[i]);
            cr_assert(got.size == wanted.size && memcmp(got.bytes, wanted.bytes, got.size) == 0,
                      "case %d at scale %u differs on %s, %s", (int)number, scale,
                      htx_backend_name(htx_get_desc(others[i])->backend),
                      i % 2 ? "threads" : "one thread");
            free(got.bytes);
        }
        free(wanted.bytes);
    }
    gen_close(source);
    while (count--)
        htx_destroy(others[count]);
    htx_destroy(reference);
    htx_destroy(plain[0]);
    htx_destroy(plain[1]);
}

Test(scale_equivalence, memory_is_unchanged_and_back_ends_agree)
{
    const char *more = getenv("HALFTEXEL_SCALE_CASES");
    for (unsigned scale = 2; scale <= HTX_SCALE_MAX; scale++)
        compare_at(scale, 0, more ? strtoull(more, NULL, 10) : CASES);
}
