/* halftexel lower */
#include "tools/cli/renderer.h"

#include <halftexel/s2dex.h>
#include <stdlib.h>

/* The writer dies on failure, and records that were read can be written. */
static void write_emitted(void *writer, const htx_emitted *emitted)
{
    const uint32_t *end = emitted->words + emitted->count;
    for (const uint32_t *at = emitted->words; at < end; at += htx_command_length(*at))
        htx_write_record(writer, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = at});
}

int lower_main(int argc, char **argv)
{
    input_options reading = {0};
    const char *target = NULL;
    const option_spec options[] = {
        {"output", "OUT.rdp", "the capture to write; gzipped if the name ends in .gz",
         .text = &target, .letter = 'o'},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE -o OUT.rdp",
                        "Copies a capture, with each display list replaced by the RDP commands "
                        "that it emits.\n",
                        1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (!target)
        die("lower needs -o OUT.rdp");

    input in;
    must(open_input(&in, path, &reading));
    htx_writer writer = {write_output, open_output(target)};
    htx_write_header(&writer, &in.header);

    /* It draws as well, as a list may read what it drew. */
    renderer drawer = {0};
    prepare_renderer(&drawer, &(renderer_choice){0}, &in);
    htx_set_sink(drawer.context, &(htx_sink){.on_words = write_emitted, .user = &writer});
    for (htx_record record; next_record(&in, &record);) {
        bool added_at_end = in.ended;
        if (survive(&in, play_record(&drawer, &record)) && !is_task(record.kind) &&
            record.kind != HTX_RECORD_MICROCODE_NAME && !added_at_end)
            htx_write_record(&writer, &record);
    }
    must(!in.failed);
    htx_write_record(&writer, &(htx_record){.kind = HTX_RECORD_END});
    close_output(writer.user);
    close_renderer(&drawer);
    close_input(&in);
    return EXIT_SUCCESS;
}
