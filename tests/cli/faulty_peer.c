/* An outside renderer with the faults that the environment's FAULT names. It is the reference, fed
 * commands that are changed so that only those things go wrong. */
#include <halftexel/inspect.h>
#include <halftexel/peer.h>
#include <halftexel/rdp.h>
#include <stdlib.h>
#include <string.h>

static htx_context *context;
static uint8_t *own_hidden, *their_hidden;
static const char *fault;
static unsigned long commands, first_faulty;

static bool has(const char *name)
{
    return fault && strstr(fault, name) && commands >= first_faulty;
}

bool htx_peer_reset(void *rdram, uint8_t *hidden, size_t rdram_size)
{
    const char *from = getenv("FAULT_FROM");
    first_faulty = from ? strtoul(from, NULL, 10) : 0;
    commands = 0;
    fault = getenv("FAULT");
    htx_destroy(context);
    if (htx_create(&(htx_desc){.rdram = rdram, .rdram_size = rdram_size}, &context) != HTX_OK)
        return false;
    own_hidden = htx_get_desc(context)->hidden;
    their_hidden = hidden;
    if (has("scissor"))
        htx_submit(context, (const uint32_t[]){HTX_OP_SET_SCISSOR << 24, 0xFFCFFC}, 2);
    if (has("noise")) /* goes by the count of primitives */
        htx_submit(context, (const uint32_t[]){HTX_OP_FILL_RECTANGLE << 24, 0}, 2);
    return true;
}

static void spoil(uint32_t *words)
{
    uint32_t opcode = words[0] >> 24 & 0x3F;
    if (has("load") && opcode == HTX_OP_SET_TEXTURE_IMAGE)
        words[1] += 8;
    if (has("long") && opcode == HTX_OP_LOAD_BLOCK &&
        (words[1] >> 12 & 0xFFF) >= (words[0] >> 12 & 0xFFF) + 2048)
        words[1] -= 2048 << 12;
    if (has("fetch") && opcode == HTX_OP_SET_TILE && (words[1] >> 24 & 7) != 7)
        words[0] ^= 1;
    if (has("filter") && opcode == HTX_OP_SET_OTHER_MODES)
        words[0] &= ~(uint32_t)HTX_MODE_BILERP;
    if (has("combiner") && opcode == HTX_OP_SET_PRIM_COLOR)
        words[1] ^= 0x40000000;
    if (has("faint") && opcode == HTX_OP_SET_PRIM_COLOR)
        words[1] ^= 0x01000000;
    if (has("fill") && opcode == HTX_OP_SET_FILL_COLOR)
        words[1] ^= 0x00020002;
    if (has("depth") && opcode == HTX_OP_SET_PRIM_DEPTH)
        words[1] ^= 0x01000000;
    if (has("shadeless") && opcode == HTX_OP_TRIANGLE)
        words[0] |= HTX_TRIANGLE_SHADE << 24;
    if (has("blender") && opcode == HTX_OP_SET_OTHER_MODES)
        words[1] &= ~(uint32_t)HTX_RENDER_FORCE_BLEND;
}

void htx_peer_run(const uint32_t *words, size_t count)
{
    for (size_t at = 0; at < count; commands++) {
        uint32_t command[44] = {0};
        size_t length = htx_command_length(words[at]);
        memcpy(command, words + at, length * sizeof *words);
        spoil(command);
        htx_submit(context, command, htx_command_length(command[0]));
        if (has("stray") && (command[0] >> 24 & 0x3F) == HTX_OP_TEXTURE_RECTANGLE)
            htx_write_rdram(context, 0x700000, "ab", 2);
        at += length;
    }
}

void htx_peer_give_hidden(size_t first, size_t count)
{
    if (!has("hidden"))
        memcpy(their_hidden + first, own_hidden + first, count);
}

void htx_peer_take_hidden(size_t first, size_t count)
{
    memcpy(own_hidden + first, their_hidden + first, count);
}

void htx_peer_give_tmem(uint8_t *bytes)
{
    htx_get_tmem(context, bytes);
}

__attribute__((destructor)) static void unload(void)
{
    htx_destroy(context);
}
