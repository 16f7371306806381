#include "tools/cli/renderer.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_WORDS = 1 << 18 };

htx_backend parse_backend(const char *name)
{
    const char *names[HTX_BACKEND_COUNT];
    for (htx_backend backend = 0; backend < HTX_BACKEND_COUNT; backend++)
        names[backend] = htx_backend_name(backend);
    htx_backend backend =
        name ? (htx_backend)parse_choice("--backend", name, names, COUNT(names)) : HTX_BACKEND_AUTO;
    if (!htx_backend_available(backend))
        die("the %s back end does not run here; 'halftexel backends' names those that do", name);
    return backend;
}

htx_backend parse_only_backend(const char *name, const char *peer_path)
{
    if (name && peer_path)
        die("give --backend or --peer, not both");
    return parse_backend(name);
}

static void append_words(word_list *list, const uint32_t *words, size_t count)
{
    list->words = reserve(list->words, &list->capacity, list->count + count, sizeof *words);
    memcpy(list->words + list->count, words, count * sizeof *words);
    list->count += count;
}

static void keep_emitted(void *list, const htx_emitted *emitted)
{
    append_words(list, emitted->words, emitted->count);
}

static htx_context *make_context(const renderer_choice *choice, uint32_t rdram_size)
{
    htx_desc desc = {.rdram_size = rdram_size};
    if (!choice->peer) {
        desc.backend = choice->backend;
        desc.layout = choice->layout;
        desc.threads = choice->threads;
    }
    htx_context *context = NULL;
    htx_status status = htx_create(&desc, &context);
    if (status != HTX_OK)
        die("%s", htx_status_text(status));
    return context;
}

static void start_peer(renderer *self)
{
    if (!self->peer->reset(self->rdram, self->hidden, self->rdram_size))
        die("%s: the peer failed to start", self->name);
}

void prepare_renderer(renderer *self, const renderer_choice *choice, uint32_t rdram_size)
{
    if (self->rdram_size == rdram_size) {
        restart_renderer(self);
        return;
    }
    close_renderer(self);
    *self = (renderer){.rdram_size = rdram_size, .context = make_context(choice, rdram_size)};
    self->no_hidden = choice->no_hidden;
    self->player = htx_create_player(self->context);
    if (!self->player)
        die("out of memory");
    self->view = choice->peer ? make_context(choice, rdram_size) : self->context;
    const htx_desc *desc = htx_get_desc(self->view);
    self->name = choice->peer ? choice->peer : htx_backend_name(desc->backend);
    self->rdram = desc->rdram;
    self->hidden = desc->hidden;
    if (choice->peer) {
        self->peer = load_peer(choice->peer);
        htx_set_sink(self->context, &(htx_sink){.on_words = keep_emitted, .user = &self->emitted});
        start_peer(self);
    }
}

void restart_renderer(renderer *self)
{
    self->waiting.count = 0;
    self->seconds = 0;
    htx_restart_player(self->player);
    if (self->peer) {
        memset(self->rdram, 0, self->rdram_size);
        memset(self->hidden, 0, self->rdram_size / 2);
        start_peer(self);
    }
}

void close_renderer(renderer *self)
{
    unload_peer(self->peer);
    if (self->view != self->context)
        htx_destroy(self->view);
    free(self->emitted.words);
    htx_destroy_player(self->player);
    htx_destroy(self->context);
    free(self->waiting.words);
    *self = (renderer){0};
}

static bool check(const renderer *self, htx_status status)
{
    return status == HTX_OK || complain("%s", htx_message(self->context));
}

/* Ends a piece of drawing that our context began at `start`. A peer then does the same work. */
static bool finish_drawing(renderer *self, double start, htx_status status, word_list *work)
{
    htx_finish(self->context);
    if (self->peer) {
        start = seconds_now();
        if (work->count)
            self->peer->run(work->words, work->count);
    }
    self->seconds += seconds_now() - start;
    work->count = 0;
    return check(self, status);
}

bool run_waiting(renderer *self)
{
    word_list *waiting = &self->waiting;
    if (!waiting->count)
        return true;
    double start = seconds_now();
    htx_status status = htx_submit(self->context, waiting->words, waiting->count);
    return finish_drawing(self, start, status, waiting);
}

/* Nothing is known of where a peer has written, so it gets all of the memory. */
static void flush_to_peer(renderer *self, htx_record_kind kind)
{
    const htx_desc *ours = htx_get_desc(self->context);
    if (kind == HTX_RECORD_FLUSH_RDRAM)
        memcpy(self->rdram, ours->rdram, self->rdram_size);
    if (kind != HTX_RECORD_FLUSH_HIDDEN)
        return;
    memcpy(self->hidden, ours->hidden, self->rdram_size / 2);
    if (self->peer->take_hidden)
        self->peer->take_hidden(0, self->rdram_size / 2);
}

bool play_record(renderer *self, const htx_record *record)
{
    if (record->words) {
        append_words(&self->waiting, record->words, htx_command_length(record->words[0]));
        return self->waiting.count < BATCH_WORDS || run_waiting(self);
    }
    bool ran = run_waiting(self);
    double start = seconds_now();
    htx_status status = htx_play_record(self->player, record);
    if (record->kind == HTX_RECORD_TASK)
        return finish_drawing(self, start, status, &self->emitted) && ran;
    if (self->peer)
        flush_to_peer(self, record->kind);
    return check(self, status) && ran;
}

bool play_file(renderer *self, const char *path, const input_options *reading)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    for (htx_record record; next_record(&in, &record);)
        survive(&in, play_record(self, &record));
    close_input(&in);
    return !in.failed;
}

void fetch_hidden(renderer *self, uint32_t address, uint32_t size)
{
    if (self->peer && self->peer->give_hidden)
        self->peer->give_hidden(address / 2, (address + size + 1) / 2 - address / 2);
}

bool fetch_tmem(renderer *self, uint8_t *bytes)
{
    if (!self->peer)
        htx_get_tmem(self->context, bytes);
    else if (self->peer->give_tmem)
        self->peer->give_tmem(bytes);
    return !self->peer || self->peer->give_tmem;
}

bool scan_out(renderer *self, picture *screen)
{
    if (self->peer) {
        uint32_t registers[HTX_VI_REGISTER_COUNT];
        for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
            registers[i] = htx_get_vi_register(self->context, i);
        if (self->peer->scanout)
            self->peer->scanout(registers);
        return self->peer->scanout != NULL;
    }
    const size_t stride = (size_t)4 * HTX_PICTURE_WIDTH;
    if (!screen->pixels)
        *screen = new_picture(HTX_PICTURE_WIDTH, HTX_PICTURE_HEIGHT_MAX);
    screen->height = htx_picture_height(self->context);
    must(check(self, htx_scanout(self->context, screen->pixels, stride, stride * screen->height)));
    return true;
}

static htx_image shown_image(const htx_context *context)
{
    uint32_t size = htx_get_vi_register(context, HTX_VI_CONTROL) & 3;
    uint32_t half_lines = htx_get_vi_register(context, HTX_VI_V_VIDEO);
    uint32_t start = half_lines >> 16 & 0x3FF;
    uint32_t end = half_lines & 0x3FF;
    uint32_t rows_a_line_2_10 = htx_get_vi_register(context, HTX_VI_Y_SCALE) & 0xFFF;
    if (size < HTX_VI_16BIT || end <= start)
        return (htx_image){0};
    return (htx_image){htx_get_vi_register(context, HTX_VI_ORIGIN) & 0xFFFFFF,
                       htx_get_vi_register(context, HTX_VI_WIDTH) & 0xFFF,
                       ((end - start) / 2 * rows_a_line_2_10 + 1023) >> 10, HTX_RGBA,
                       (uint8_t)size};
}

htx_image frame_image(const renderer *self)
{
    htx_image image = htx_drawn_image(self->context);
    if (!image.width || !image.height) {
        htx_registers chip;
        htx_get_registers(self->context, &chip);
        image = chip.color_image;
        image.height = ((chip.scissor[1] & 0xFFF) + 3) / 4;
    }
    if (!image.width || !image.height)
        image = shown_image(self->context);
    return image.width && image.height ? image : (htx_image){0};
}

picture read_image(renderer *self, const htx_image *image)
{
    picture read = new_picture(image->width, image->height);
    if (htx_read_rgba8(self->view, image, read.pixels, (size_t)4 * read.width) != HTX_OK)
        die("%s", htx_message(self->view));
    return read;
}
