/* halftexel render */
#include "tools/cli/replayer.h"

#include <stdlib.h>
#include <string.h>

typedef struct rendering {
    const char *output, *rdram_dump, *hidden_dump;
    uint32_t frame; /* or ANY */
    bool vi;
    replayer drawer;
    picture screen;
    uint64_t written;
} rendering;

/* The path with its %d or %03d filled in, or NULL if it has none. Any other % is itself. */
static char *frame_path(const char *pattern, uint64_t frame)
{
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        size_t digits = strspn(at + 1, "0123456789");
        bool padded = at[1] == '0' && (digits == 2 || digits == 3);
        if ((!digits || padded) && at[1 + digits] == 'd')
            return format_text("%.*s%0*" PRIu64 "%s", (int)(at - pattern), pattern,
                               padded ? (int)strtol(at + 1, NULL, 10) : 0, frame, at + 2 + digits);
    }
    return NULL;
}

static void write_frame(rendering *job, const char *path)
{
    htx_image image = frame_image(&job->drawer);
    if (job->vi) {
        write_png(path, &job->screen);
    } else if (image.width && image.height) {
        picture frame = read_frame(&job->drawer, &image);
        write_png(path, &frame);
        free(frame.pixels);
    } else {
        return;
    }
    job->written++;
}

/* Returns whether the output is a pattern. */
static bool end_frame(rendering *job, uint64_t frame)
{
    if (job->vi)
        scan_out(&job->drawer, &job->screen);
    char *path = frame_path(job->output, frame);
    if (!path)
        return false;
    if (job->frame == ANY || job->frame == frame)
        write_frame(job, path);
    free(path);
    return true;
}

static void dump_memory(rendering *job, const input *in)
{
    replayer *drawer = &job->drawer;
    if (job->rdram_dump) {
        if (in->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
            swap_bytes(drawer->rdram, drawer->rdram_size);
        write_file(job->rdram_dump, drawer->rdram, drawer->rdram_size);
    }
    if (job->hidden_dump) {
        fetch_hidden(drawer, 0, drawer->rdram_size);
        /* The format has as many hidden bits for 4 MiB of RDRAM as for 8. */
        size_t unused = in->header.hidden_size - drawer->rdram_size / 2;
        uint8_t *zeros = allocate(unused);
        output *file = open_output(job->hidden_dump);
        write_output(file, drawer->hidden, drawer->rdram_size / 2);
        write_output(file, zeros, unused);
        close_output(file);
        free(zeros);
    }
}

static void render(rendering *job, input *in)
{
    bool every_frame = false;
    for (htx_record record; in->frames <= job->frame && next_record(in, &record);)
        if (survive(in, play_record(&job->drawer, &record)) && job->output &&
            record.kind == HTX_RECORD_END_FRAME)
            every_frame = end_frame(job, in->frame);
    must(!in->failed && has_frame(in, job->frame));

    if (job->vi && job->output && !htx_get_vi_register(job->drawer.context, HTX_VI_H_VIDEO))
        warn("warning: %s does not set up the video interface, so --vi gives black", in->path);
    if (job->output && !every_frame)
        write_frame(job, job->output);
    if (job->output && !job->written)
        die("%s: it sets up no image, so there is no frame to write", in->path);
    dump_memory(job, in);
    if (job->output || job->rdram_dump || job->hidden_dump)
        return;
    const char *rsp = rsp_used(&job->drawer);
    print("Frames drawn: %" PRIu64 "%s%s%s. Add -o OUT.png to write the last.\n", in->frames,
          rsp ? " (rsp: " : "", rsp ? rsp : "", rsp ? ")" : "");
}

int render_main(int argc, char **argv)
{
    rendering job = {.frame = ANY};
    renderer_choice choice = {0};
    input_options reading = {0};
    const char *backend = NULL;
    const option_spec options[] = {
        {"output", "OUT.png", "write the last frame; with %d or %04d in the name, every frame",
         .text = &job.output, .letter = 'o'},
        {"vi", NULL, "write the video interface's picture, not the colour image", .flag = &job.vi},
        FRAME_OPTION(&job.frame, "stop at the end of this frame"),
        BACKEND_OPTION(&backend),
        PEER_OPTION(&choice.peer),
        THREADS_OPTION(&choice.threads),
        SCALE_OPTION(&choice.scale),
        {"dump-rdram", "FILE", "write all of the final RDRAM, in the input's byte order",
         .text = &job.rdram_dump},
        {"dump-hidden", "FILE", "write all of the final hidden bits", .text = &job.hidden_dump},
        INPUT_OPTIONS(&reading),
    };
    const usage form = {"FILE", "Draws a capture, gzipped or not, or a raw dump of RDRAM.\n", 1, 1};
    const char *path = *parse_options(argc, argv, &form, options, COUNT(options));
    if (choice.peer && choice.scale > 1)
        die("--scale does not go with --peer");
    choice.backend = parse_only_backend(backend, choice.peer);

    input in;
    must(open_input(&in, path, &reading));
    prepare_replayer(&job.drawer, &choice, &in);
    render(&job, &in);
    close_replayer(&job.drawer);
    close_input(&in);
    free(job.screen.pixels);
    return EXIT_SUCCESS;
}
