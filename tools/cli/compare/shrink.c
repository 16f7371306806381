/* A smaller capture counts only if it shows the same fault, and no other:
 *
 * - both rivals leave in the first differing pixel just what they left there before;
 * - the reference works that pixel out from the same values;
 * - the stage is the same;
 * - whatever else differs did so before, in the same way;
 * - all of this still holds when the registers and TMEM start as junk, so it sets what it needs. */
#include "tools/cli/compare/shrink.h"

#include <stdlib.h>
#include <string.h>

/* A record of the history, or a part of one that stages memory. */
typedef struct piece {
    size_t record;
    uint32_t skipped, size;
} piece;

typedef struct piece_list {
    piece *items;
    size_t count, capacity;
} piece_list;

/* How much is junk at the start. Less is, for a capture that itself leans on power-on values. */
typedef enum junk { NO_JUNK, JUNK_REGISTERS, JUNK_TMEM_TOO } junk;

typedef struct shrinking {
    duel *contest;
    replayer *sides;
    record_list *history;
    piece_list kept;
    divergence wanted;
    saved_memory outcomes[2]; /* all memory, on each side */
    junk start;
    uint64_t trials;
} shrinking;

static void add_piece(piece_list *list, size_t at, piece added)
{
    list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof *list->items);
    list->items[at] = added;
}

static htx_record record_of(const shrinking *job, piece part)
{
    htx_record record = record_at(job->history, part.record);
    if (is_staging(record.kind)) {
        record.offset += part.skipped;
        record.bytes += part.skipped;
        record.size = part.size;
    }
    return record;
}

static piece new_command(shrinking *job, uint32_t w0, uint32_t w1)
{
    add_record(job->history,
               &(htx_record){.kind = HTX_RECORD_COMMAND, .words = (const uint32_t[]){w0, w1}});
    return (piece){.record = job->history->count - 1};
}

static void play(shrinking *job, const htx_record *record)
{
    if (record->words) {
        place command = {0};
        memcpy(command.words, record->words, 4 * htx_command_length(record->words[0]));
        play_both(job->contest, &command);
    } else {
        play_record(&job->sides[0], record);
        play_record(&job->sides[1], record);
    }
}

static void send(shrinking *job, uint32_t w0, uint32_t w1)
{
    play(job, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = (const uint32_t[]){w0, w1}});
}

static void fill_tmem_with_junk(shrinking *job)
{
    uint8_t bytes[HTX_TMEM_SIZE];
    const htx_record staging = {HTX_RECORD_STAGE_RDRAM, 0, bytes, .size = sizeof bytes};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(0x5B + 37 * i);
    play(job, &staging);
    play(job, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    send(job, HTX_OP_SET_TEXTURE_IMAGE << 24 | HTX_16BIT << 19, 0);
    send(job, HTX_OP_SET_TILE << 24 | HTX_16BIT << 19, 0);
    send(job, HTX_OP_LOAD_BLOCK << 24, (HTX_TMEM_SIZE / 2 - 1) << 12);
    memset(bytes, 0, sizeof bytes);
    play(job, &staging);
    play(job, &(htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
}

/* Every register that a command sets, with a value that is legal and unlikely. */
enum { TILE_SETTERS = 2, SETTERS = 16 + TILE_SETTERS * (TILES - 1) };

static htx_gfx junk_setter(size_t index)
{
    static const htx_gfx commands[] = {
        {HTX_OP_SET_TILE << 24 | HTX_IA << 21 | HTX_8BIT << 19 | 5 << 9 | 77, 0x00B4C4D3},
        {HTX_OP_SET_TILE_SIZE << 24 | 0x015029, 0x000A10B5},
        {HTX_OP_SET_KEY_GB << 24 | 0x123456, 0x5A3C6987},
        {HTX_OP_SET_KEY_R << 24, 0x0234A55A},
        {HTX_OP_SET_CONVERT << 24 | 0x0A5A5A, 0x3C69875A},
        {HTX_OP_SET_SCISSOR << 24 | 0xFA0FA0, 0x00FA0FA0},
        {HTX_OP_SET_PRIM_DEPTH << 24, 0x3A5A0100},
        {HTX_OP_SET_OTHER_MODES << 24 | HTX_MODE_FILL, 0},
        {HTX_OP_SET_FILL_COLOR << 24, 0x5A3C6987},
        {HTX_OP_SET_FOG_COLOR << 24, 0x3C69875A},
        {HTX_OP_SET_BLEND_COLOR << 24, 0x69875A3C},
        {HTX_OP_SET_PRIM_COLOR << 24 | 0x0B5A, 0x875A3C69},
        {HTX_OP_SET_ENV_COLOR << 24, 0xA5C39678},
        {HTX_OP_SET_COMBINE << 24 | 0x32AA65, 0x5A3C6987},
        {HTX_OP_SET_TEXTURE_IMAGE << 24 | HTX_8BIT << 19 | 22, 0x3F5A58},
        {HTX_OP_SET_DEPTH_IMAGE << 24, 0x3E5A40},
    };
    if (index < COUNT(commands))
        return commands[index];
    htx_gfx of_tile = commands[index % TILE_SETTERS];
    of_tile.w1 |= (uint32_t)(1 + (index - COUNT(commands)) / TILE_SETTERS) << 24;
    return of_tile;
}

/* Plays the kept pieces, but for those from `start` up to `end`, and judges the primitive. */
static bool replay(shrinking *job, junk first, size_t start, size_t end, divergence *found)
{
    restart_replayer(&job->sides[0]);
    restart_replayer(&job->sides[1]);
    restart_duel(job->contest);
    if (first == JUNK_TMEM_TOO)
        fill_tmem_with_junk(job);
    for (size_t i = 0; first != NO_JUNK && i < SETTERS; i++)
        send(job, junk_setter(i).w0, junk_setter(i).w1);
    if (first != NO_JUNK)
        send(job, HTX_OP_SET_COLOR_IMAGE << 24 | HTX_8BIT << 19 | 22, 0x3D5A40);

    for (size_t i = start ? 0 : end; i < job->kept.count; i = i + 1 == start ? end : i + 1) {
        htx_record record = record_of(job, job->kept.items[i]);
        play(job, &record);
    }
    return run_waiting(job->sides) && judge_draw(job->contest, &job->wanted.draw, found);
}

/* From now on, nothing may differ but what does so with the pieces that are kept. */
static bool note_outcomes(shrinking *job, divergence *found)
{
    bool differs = replay(job, NO_JUNK, 0, 0, found);
    for (size_t i = 0; i < 2; i++)
        save_memory(&job->outcomes[i], &job->sides[i],
                    &(htx_reach){.count = 1, .extents = {ALL_MEMORY}});
    return differs;
}

/* Noise and dither are left out: they go by the count of primitives. */
static bool is_same_trace(const divergence *one, const divergence *other)
{
    const htx_pixel *a = &one->trace;
    const htx_pixel *b = &other->trace;
    if (!one->traced || !other->traced)
        return one->traced == other->traced;
    return a->verdict == b->verdict && a->samples == b->samples && a->depth == b->depth &&
           memcmp(a->sample, b->sample, sizeof a->sample) == 0 &&
           memcmp(a->combine, b->combine, sizeof a->combine) == 0 &&
           memcmp(&one->before, &other->before, sizeof one->before) == 0;
}

static bool has_no_new_difference(const shrinking *job)
{
    enum { BLOCK = 4096 };
    const htx_desc *now[2] = {htx_get_desc(job->sides[0].view), htx_get_desc(job->sides[1].view)};
    htx_desc then[2] = {*now[0], *now[1]};
    for (size_t i = 0; i < 2; i++) {
        then[i].rdram = job->outcomes[i].bytes.bytes;
        then[i].hidden = job->outcomes[i].bytes.bytes + then[i].rdram_size;
    }
    uint32_t compared = job->contest->both->no_hidden ? ~3U : ~0U;
    for (uint32_t block = 0; block < job->sides->rdram_size; block += BLOCK) {
        if (!memory_differs(compare_memory(job->sides, job->sides + 1, (htx_extent){block, BLOCK})))
            continue;
        for (uint32_t at = block; at < block + BLOCK; at += 2) {
            uint32_t a = read_18_bits(now[0], at);
            uint32_t b = read_18_bits(now[1], at);
            uint32_t changed = (a ^ read_18_bits(&then[0], at)) | (b ^ read_18_bits(&then[1], at));
            if ((a ^ b) & compared && changed & compared)
                return false;
        }
    }
    return true;
}

static bool shows_fault(shrinking *job, junk first, size_t start, size_t end)
{
    const divergence *wanted = &job->wanted;
    divergence found;
    if (!replay(job, first, start, end, &found) || found.address != wanted->address ||
        memcmp(found.values, wanted->values, sizeof found.values) != 0 ||
        (first == NO_JUNK && !has_no_new_difference(job)))
        return false;
    blame(job->contest, &found);
    return found.stage == wanted->stage && found.known == wanted->known &&
           is_same_trace(&found, wanted);
}

static bool holds_without(shrinking *job, size_t start, size_t end)
{
    progress("reducing: %zu records left after %" PRIu64 " trials", job->kept.count, job->trials++);
    return shows_fault(job, NO_JUNK, start, end) &&
           (job->start == NO_JUNK || shows_fault(job, job->start, start, end));
}

/* Takes the list in place of the kept pieces if it will do, and frees the other. */
static bool try_pieces(shrinking *job, piece_list tried)
{
    piece_list before = job->kept;
    job->kept = tried;
    bool holds = holds_without(job, 0, 0);
    free(holds ? before.items : tried.items);
    job->kept = holds ? tried : before;
    return holds;
}

static piece_list copy_of_kept(const shrinking *job)
{
    piece_list copy = {0};
    for (size_t i = 0; i < job->kept.count; i++)
        add_piece(&copy, i, job->kept.items[i]);
    return copy;
}

/* Saved states and earlier primitives are seldom needed, and take most of the time. */
static void take_out_drawing(shrinking *job)
{
    piece_list rest = {0};
    for (size_t i = 0; i < job->kept.count; i++) {
        htx_record record = record_of(job, job->kept.items[i]);
        if (!may_draw(&record) && record.kind != HTX_RECORD_STATE)
            add_piece(&rest, rest.count, job->kept.items[i]);
    }
    try_pieces(job, rest);
}

/* Where the capture leans on a register's power-on value, which is zero, this says so. */
static void spell_out_power_on(shrinking *job)
{
    piece_list longer = copy_of_kept(job);
    for (size_t i = 0; i < SETTERS; i++) {
        htx_gfx command = junk_setter(i);
        uint32_t opcode = command.w0 >> 24;
        bool of_tile = opcode == HTX_OP_SET_TILE || opcode == HTX_OP_SET_TILE_SIZE;
        add_piece(&longer, 0, new_command(job, opcode << 24, of_tile ? command.w1 & 7U << 24 : 0));
    }
    try_pieces(job, longer);
}

static piece_list with_scissor(shrinking *job, const uint32_t scissor[2])
{
    piece_list longer = copy_of_kept(job);
    add_piece(&longer, longer.count, new_command(job, scissor[0], scissor[1]));
    return longer;
}

/* Moves the scissor's edges in to the pixel, so that little else is drawn. Each is tried alone
 * first: then the pixels along it show any fault that the rival has at a scissor's edge. */
static void narrow_scissor(shrinking *job)
{
    const divergence *wanted = &job->wanted;
    const struct {
        unsigned word, lowest;
        uint32_t pixel;
    } edges[] = {
        {0, 0, wanted->y}, {1, 0, wanted->y + 1}, {0, 12, wanted->x}, {1, 12, wanted->x + 1}};
    const uint32_t *wide = wanted->chip.scissor;
    uint32_t narrow[2] = {wide[0], wide[1]};
    for (size_t i = 0; wanted->has_pixel && i < COUNT(edges); i++) {
        unsigned word = edges[i].word;
        uint32_t mask = 0xFFFU << edges[i].lowest;
        uint32_t edge = 4 * edges[i].pixel << edges[i].lowest & mask;
        uint32_t alone[2] = {wide[0], wide[1]};
        uint32_t together[2] = {narrow[0], narrow[1]};
        alone[word] = (alone[word] & ~mask) | edge;
        together[word] = (together[word] & ~mask) | edge;
        if (!try_pieces(job, with_scissor(job, alone)))
            continue;
        job->kept.count--;
        if (try_pieces(job, with_scissor(job, together)))
            narrow[word] = together[word];
    }
    note_outcomes(job, &(divergence){0});
}

/* A pixel with a fault behind the combiner may have a second one in front of it. If a constant in
 * the combiner's place changes only the rival's pixel, and the stage stays, that one is left out.
 */
static void bypass_combiner(shrinking *job)
{
    const divergence *wanted = &job->wanted;
    if (!wanted->traced || (wanted->stage != STAGE_COVERAGE && wanted->stage < STAGE_DEPTH))
        return;
    constant_combiner constant = constant_for(wanted);
    uint32_t combine[2];
    encode_combine(combine, constant.cycle, constant.cycle);
    size_t count = job->kept.count;
    add_piece(&job->kept, count, new_command(job, constant.color[0], constant.color[1]));
    add_piece(&job->kept, count + 1, new_command(job, combine[0], combine[1]));

    divergence found;
    bool helps = replay(job, NO_JUNK, 0, 0, &found) && found.x == wanted->x &&
                 found.y == wanted->y && found.pixels.pixels == 1 &&
                 memcmp(&found.values[0], &wanted->values[0], sizeof *found.values) == 0 &&
                 memcmp(&found.values[1], &wanted->values[1], sizeof *found.values) != 0;
    if (helps)
        blame(job->contest, &found);
    if (helps && found.stage == wanted->stage) {
        job->wanted = found;
        note_outcomes(job, &found);
    } else {
        job->kept.count = count;
    }
}

/* Tries to take out runs of pieces, in halving lengths. */
static void take_out_runs(shrinking *job, size_t length)
{
    piece_list *kept = &job->kept;
    for (; length; length = length == 1 ? 0 : (length + 1) / 2) {
        for (size_t end = kept->count; end > 0;) {
            size_t start = end > length ? end - length : 0;
            if (holds_without(job, start, end)) {
                memmove(kept->items + start, kept->items + end,
                        (kept->count - end) * sizeof(piece));
                kept->count -= end - start;
            }
            end = start;
        }
    }
}

static void cut_staging(shrinking *job, uint32_t grain)
{
    piece_list cut = {0};
    for (size_t i = 0; i < job->kept.count; i++) {
        piece rest = job->kept.items[i];
        do {
            uint32_t size = rest.size < grain ? rest.size : grain;
            add_piece(&cut, cut.count, (piece){rest.record, rest.skipped, size});
            rest.skipped += size;
            rest.size -= size;
        } while (rest.size);
    }
    free(job->kept.items);
    job->kept = cut;
}

/* The history is played again for the divergence, since the first was made with earlier primitives
 * judged, and so drawn, more than once. */
static void begin(shrinking *job)
{
    for (size_t i = 0; i < job->history->count; i++) {
        htx_record record = record_at(job->history, i);
        add_piece(&job->kept, i,
                  (piece){i, 0, is_staging(record.kind) ? (uint32_t)record.size : 0});
    }
    divergence found;
    if (!note_outcomes(job, &found))
        die("the difference does not come back when the commands are played again");
    blame(job->contest, &found);
    if (found.stage != job->wanted.stage)
        die("when the commands are played again, the difference is in another stage");
    job->wanted = found;
}

record_list shrink(duel *contest, record_list *history, const divergence *wanted)
{
    static const uint32_t grains[] = {1 << 18, 1 << 15, 4096, 512, 64, 16, 4};
    shrinking job = {contest, contest->both->sides, history, .wanted = *wanted};
    begin(&job);
    take_out_drawing(&job);
    spell_out_power_on(&job);
    for (job.start = JUNK_TMEM_TOO; job.start != NO_JUNK && !shows_fault(&job, job.start, 0, 0);)
        job.start--;
    narrow_scissor(&job);
    bypass_combiner(&job);
    take_out_runs(&job, job.kept.count / 2);
    for (size_t i = 0; i < COUNT(grains); i++) {
        size_t before = job.kept.count;
        cut_staging(&job, grains[i]);
        if (job.kept.count > before)
            take_out_runs(&job, 4);
    }
    for (size_t before = 0; before != job.kept.count;) {
        before = job.kept.count;
        take_out_runs(&job, 1);
    }

    record_list small = {0};
    for (size_t i = 0; i < job.kept.count; i++) {
        htx_record record = record_of(&job, job.kept.items[i]);
        add_record(&small, &record);
    }
    add_record(&small, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = wanted->draw.words});
    free(job.kept.items);
    free(job.outcomes[0].bytes.bytes);
    free(job.outcomes[1].bytes.bytes);
    return small;
}
