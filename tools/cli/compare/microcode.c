#include "tools/cli/compare/microcode.h"
#include "tools/cli/describe/describe.h"
#include "tools/common/stale_bits.h"

#include <stdlib.h>
#include <string.h>

/* A list command, and where its words start. */
typedef struct marked_entry {
    htx_list_entry entry;
    size_t first_word;
} marked_entry;

/* What one side has emitted for the task in hand. */
typedef struct emission {
    replayer drawer;
    word_list words;
    marked_entry *entries;
    size_t entry_count, entry_capacity;
} emission;

static void keep_entry(void *user, const htx_list_entry *entry)
{
    emission *side = user;
    side->entries =
        reserve(side->entries, &side->entry_capacity, side->entry_count + 1, sizeof *side->entries);
    side->entries[side->entry_count++] = (marked_entry){*entry, side->words.count};
}

static void keep_words(void *user, const htx_emitted *emitted)
{
    append_words(&((emission *)user)->words, emitted->words, emitted->count);
}

/* `next` has the frame, and the number of the task's first command. */
static void compare_task(const emission sides[2], place next, microcode_check *check)
{
    size_t entry = 0;
    for (size_t at = 0; at < sides[0].words.count || at < sides[1].words.count; next.number++) {
        while (entry + 1 < sides->entry_count && sides->entries[entry + 1].first_word <= at)
            entry++;
        next.in_list = entry < sides->entry_count;
        if (next.in_list)
            next.entry = sides->entries[entry].entry;
        bool lines = next.entry.microcode && strncmp(next.entry.microcode, "L3D", 3) == 0;

        uint32_t defined[2][LONGEST_COMMAND] = {{0}};
        for (size_t i = 0; i < 2; i++) {
            const uint32_t *words = sides[i].words.words;
            check->places[i] = next;
            check->emitted[i] = at < sides[i].words.count;
            if (!check->emitted[i])
                continue;
            memcpy(check->places[i].words, words + at, 4 * htx_command_length(words[at]));
            memcpy(defined[i], check->places[i].words, sizeof defined[i]);
            clear_stale_bits(defined[i], lines);
        }
        check->differs = check->emitted[0] != check->emitted[1] ||
                         memcmp(defined[0], defined[1], sizeof *defined) != 0;
        if (check->differs)
            return;
        check->commands++;
        at += htx_command_length(defined[0][0]);
    }
}

static uint64_t commands_in(const word_list *list)
{
    uint64_t count = 0;
    for (size_t at = 0; at < list->count; at += htx_command_length(list->words[at]))
        count++;
    return count;
}

bool check_microcode(const char *path, const input_options *reading, uint32_t frame,
                     microcode_check *check)
{
    input in;
    *check = (microcode_check){0};
    if (!open_input(&in, path, reading))
        return false;
    emission sides[2] = {0};
    for (emission *side = sides; side < sides + 2; side++) {
        prepare_replayer(&side->drawer, &(renderer_choice){.no_picture = true}, &in);
        htx_set_sink(side->drawer.context,
                     &(htx_sink){.on_entry = keep_entry, .on_words = keep_words, .user = side});
    }
    htx_context *hle = sides[0].drawer.context;
    htx_set_rsp_mode(hle, HTX_RSP_AUTO);

    place next = {0};
    for (htx_record record; !check->differs && in.frames <= frame && next_record(&in, &record);) {
        bool compared = record.kind == HTX_RECORD_OS_TASK && (frame == ANY || in.frame == frame) &&
                        htx_holds_microcode(hle, record.os_task);
        htx_set_rsp_mode(sides[1].drawer.context, compared ? HTX_RSP_INTERPRET : HTX_RSP_AUTO);
        for (emission *side = sides; side < sides + 2 && !in.failed; side++) {
            side->words.count = side->entry_count = 0;
            survive(&in, play_record(&side->drawer, &record));
        }
        next.frame = in.frame;
        if (compared && !in.failed && sides->entry_count &&
            sides->entries->entry.op != HTX_G_INTERPRETED) {
            check->tasks++;
            compare_task(sides, next, check);
        }
        next.number += record.words ? 1 : commands_in(&sides->words);
    }
    for (emission *side = sides; side < sides + 2; side++) {
        close_replayer(&side->drawer);
        free(side->words.words);
        free(side->entries);
    }
    close_input(&in);
    return !in.failed;
}

void put_microcode_check(const microcode_check *check)
{
    static const char *const names[2] = {"hle", "microcode"};
    const place *first = check->places;
    begin_group("rsp");
    put_text("result", check->differs ? "different" : "same");
    put_number("tasks", (double)check->tasks);
    put_number("commands", (double)check->commands);
    if (check->differs && first->entry.microcode)
        put_text("build", first->entry.microcode);
    end_group();
    for (size_t i = 0; check->differs && i < 2; i++) {
        place told = check->places[i];
        told.in_list &= i == !check->emitted[0];
        if (check->emitted[i]) {
            describe_place(&told, names[i], "rsp_entry");
            continue;
        }
        begin_group(names[i]);
        put_flag("ended", true);
        end_group();
    }
}
