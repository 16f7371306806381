/* An adapter for --peer, round halftexel's own reference. Copy it to write one for another
 * renderer: halftexel-peer(3) has the rules. */
#include <halftexel/inspect.h>
#include <halftexel/peer.h>

static htx_context *context;

/* This renderer draws on `hidden` in place, so it has no need to give or take hidden bits. */
bool htx_peer_reset(void *rdram, uint8_t *hidden, size_t rdram_size)
{
    htx_desc desc = {.rdram = rdram, .rdram_size = rdram_size, .backend = HTX_BACKEND_REF};
    desc.hidden = hidden;
    htx_destroy(context);
    return htx_create(&desc, &context) == HTX_OK;
}

void htx_peer_run(const uint32_t *words, size_t count)
{
    htx_submit(context, words, count);
}

void htx_peer_give_tmem(uint8_t *bytes)
{
    htx_get_tmem(context, bytes);
}

void htx_peer_scanout(const uint32_t registers[HTX_VI_REGISTER_COUNT])
{
    static uint8_t picture[HTX_PICTURE_HEIGHT_MAX][4 * HTX_PICTURE_WIDTH];
    for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
        htx_set_vi_register(context, i, registers[i]);
    htx_scanout(context, *picture, sizeof *picture, sizeof picture);
}

__attribute__((destructor)) static void unload(void)
{
    htx_destroy(context);
}
