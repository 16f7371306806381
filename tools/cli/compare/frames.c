#include "tools/cli/compare/frames.h"

#include <stdlib.h>
#include <string.h>

/* Stages the opposite of the bytes that a record has in this range of RDRAM. */
static void stage_inverted(replayer *drawer, const htx_record *record, htx_extent range)
{
    uint32_t start = record->offset > range.address ? record->offset : range.address;
    size_t end = record->offset + record->size;
    end = end < range.address + range.size ? end : range.address + range.size;
    if (start >= end)
        return;
    uint8_t *bytes = allocate(end - start);
    for (size_t i = 0; i < end - start; i++)
        bytes[i] = record->bytes ? (uint8_t)~record->bytes[start - record->offset + i] : 0xFF;
    play_record(drawer, &(htx_record){HTX_RECORD_STAGE_RDRAM, start, bytes, .size = end - start});
    free(bytes);
}

static bool play_inverting(replayer *drawer, const renderer_choice *choice,
                           const frame_request *asked, htx_extent inverted, shot *taken)
{
    input in;
    *taken = (shot){.bits = 8};
    if (!open_input(&in, asked->path, &asked->reading))
        return false;
    prepare_replayer(drawer, choice, &in);
    stage_inverted(drawer, &(htx_record){.size = drawer->rdram_size}, inverted);
    for (htx_record record; in.frames <= asked->frame && next_record(&in, &record);) {
        if (!survive(&in, play_record(drawer, &record)))
            break;
        if (record.kind == HTX_RECORD_STAGE_RDRAM)
            stage_inverted(drawer, &record, inverted);
        if (asked->vi && record.kind == HTX_RECORD_END_FRAME)
            scan_out(drawer, &taken->color);
    }
    close_input(&in);
    if (!asked->vi)
        *taken = take_shot(drawer);
    return !in.failed && has_frame(&in, asked->frame);
}

bool play_for_shot(replayer *drawer, const renderer_choice *choice, const frame_request *asked,
                   shot *taken)
{
    return play_inverting(drawer, choice, asked, (htx_extent){0}, taken);
}

/* They are those that change when all that the capture stages in the image is inverted. */
bool count_supplied(const frame_request *asked, uint64_t *count)
{
    frame_request again = *asked;
    again.reading.quiet = true;
    replayer drawer = {0};
    shot shots[2] = {0};
    shot_difference found = {0};
    bool sound = play_for_shot(&drawer, &(renderer_choice){0}, &again, &shots[0]);
    if (sound) {
        htx_image image = asked->vi ? shown_image(&drawer) : frame_image(&drawer);
        uint32_t size = image.width * image.height * pixel_bytes(&image);
        htx_extent range = {image.address & 0xFFFFFC, (image.address % 4 + size + 3) & ~3U};
        sound = play_inverting(&drawer, &(renderer_choice){0}, &again, range, &shots[1]) &&
                compare_shots(shots, (const char *const[]){asked->path, asked->path}, 0, &found);
    }
    *count = found.any.pixels;
    free_shot(&shots[0]);
    free_shot(&shots[1]);
    close_replayer(&drawer);
    return sound;
}

static bool differs_from_recorded(replayer *drawer, recorded_check *check)
{
    free_shot(&check->shots[0]);
    free_shot(&check->shots[1]);
    check->shots[1] = take_shot(drawer);
    forget_drawn(drawer);
    check->shots[0] = take_shot(drawer);
    check->checked++;
    must(compare_shots(check->shots, (const char *const[]){"", ""}, check->tolerance,
                       &check->found));
    return check->found.any.pixels;
}

bool check_recorded(replayer *drawer, const renderer_choice *choice, const frame_request *asked,
                    recorded_check *check)
{
    input in;
    if (!open_input(&in, asked->path, &asked->reading))
        return false;
    prepare_replayer(drawer, choice, &in);
    bool drawn = false;
    bool flushed = false;
    for (htx_record record; in.frames <= asked->frame && next_record(&in, &record);) {
        /* RDRAM and the hidden bits are flushed one after the other. */
        if (flushed && !is_flush(record.kind) && !is_staging(record.kind)) {
            drawn = flushed = false;
            check->frame = in.frame;
            if (is_flushed_over(drawer) && differs_from_recorded(drawer, check))
                break;
        }
        survive(&in, play_record(drawer, &record));
        drawn |= may_draw(&record) && (asked->frame == ANY || in.frame == asked->frame);
        drawn &= record.kind != HTX_RECORD_END_FRAME;
        flushed |= drawn && record.kind == HTX_RECORD_FLUSH_RDRAM;
    }
    close_input(&in);
    return !in.failed && has_frame(&in, asked->frame);
}
