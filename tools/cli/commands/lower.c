/* halftexel lower */
#include "tools/cli/outset.h"

#include <stdlib.h>

/* The writer dies on failure, and records that were read can be written. */
static void write_emitted(void *writer, const htx_emitted *emitted)
{
    const uint32_t *end = emitted->words + emitted->count;
    for (const uint32_t *at = emitted->words; at < end; at += htx_command_length(*at))
        htx_write_record(writer, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = at});
}

/* Plays the frames before this one, and writes where they leave the player. */
static void skip_to_frame(const htx_writer *writer, replayer *drawer, input *in, uint32_t frame)
{
    staged_memory staged = {0};
    for (htx_record record; in->frames < frame && next_record(in, &record);) {
        survive(in, play_record(drawer, &record));
        note_staging(&staged, &record);
    }
    record_list outset = {0};
    add_outset(&outset, drawer, &staged);
    for (size_t i = 0; i < outset.count; i++) {
        htx_record record = record_at(&outset, i);
        htx_write_record(writer, &record);
    }
    free_records(&outset);
    free_staged(&staged);
}

int lower_main(int argc, char **argv)
{
    input_options reading = {0};
    const char *target = NULL;
    uint32_t frame = ANY;
    const option_spec options[] = {
        {"output", "OUT.rdp", "the capture to write; gzipped if the name ends in .gz",
         .text = &target, .letter = 'o'},
        FRAME_OPTION(&frame, "cut this frame out, with the state and memory that it starts from"),
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE -o OUT.rdp",
                        "Copies a capture, with each task replaced by the RDP commands that it "
                        "emits.\n",
                        1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (!target)
        die("lower needs -o OUT.rdp");

    input in;
    must(open_input(&in, path, &reading));
    htx_writer writer = {write_output, open_output(target)};
    htx_write_header(&writer, &in.header);

    /* It draws as well, as a list may read what it drew. */
    replayer drawer = {0};
    prepare_replayer(&drawer, &(renderer_choice){.no_picture = true}, &in);
    if (frame != ANY && frame > 0)
        skip_to_frame(&writer, &drawer, &in, frame);
    htx_set_sink(drawer.context, &(htx_sink){.on_words = write_emitted, .user = &writer});
    for (htx_record record; in.frames <= frame && next_record(&in, &record);) {
        bool added_at_end = in.ended;
        if (survive(&in, play_record(&drawer, &record)) && !is_task(record.kind) &&
            record.kind != HTX_RECORD_MICROCODE_NAME && !added_at_end)
            htx_write_record(&writer, &record);
    }
    must(!in.failed && has_frame(&in, frame));
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END});
    close_output(writer.user);
    close_replayer(&drawer);
    close_input(&in);
    return EXIT_SUCCESS;
}
