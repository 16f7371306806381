#include "tools/cli/replayer.h"

#include <halftexel/inspect.h>
#include <halftexel/s2dex.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_WORDS = 1 << 18 };

htx_backend parse_backend(const char *name)
{
    htx_backend backend = name ? htx_backend_named(name) : HTX_BACKEND_AUTO;
    if (backend == HTX_BACKEND_COUNT)
        die("--backend must be auto, ref or another that 'halftexel backends' names, not '%s'",
            name);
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

void append_words(word_list *list, const uint32_t *words, size_t count)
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
        desc.scale = choice->scale;
    }
    htx_context *context = NULL;
    htx_status status = htx_create(&desc, &context);
    if (status != HTX_OK)
        die("%s", htx_status_text(status));
    return context;
}

static void start_peer(replayer *self)
{
    if (!self->peer->reset(self->rdram, self->hidden, self->rdram_size))
        die("%s: the peer failed to start", self->name);
}

static void make_replayer(replayer *self, const renderer_choice *choice, uint32_t rdram_size)
{
    close_replayer(self);
    *self = (replayer){.choice = *choice, .rdram_size = rdram_size};
    self->context = make_context(choice, rdram_size);
    self->player = htx_create_player(self->context);
    if (!self->player)
        die("out of memory");
    self->view = choice->peer ? make_context(choice, rdram_size) : self->context;
    const htx_desc *desc = htx_get_desc(self->view);
    self->name = choice->peer ? choice->peer : htx_backend_name(desc->backend);
    self->rdram = desc->rdram;
    self->hidden = desc->hidden;
    if (choice->no_draw)
        htx_set_sink(self->context, &(htx_sink){.skip_drawing = true});
    if (choice->peer) {
        self->peer = load_peer(choice->peer);
        self->before_task = allocate(rdram_size);
        start_peer(self);
    }
}

void prepare_replayer(replayer *self, const renderer_choice *choice, const input *in)
{
    if (self->rdram_size == in->header.rdram_size)
        restart_replayer(self);
    else
        make_replayer(self, choice, in->header.rdram_size);
    htx_set_rsp_mode(self->context, in->rsp);
}

void restart_replayer(replayer *self)
{
    self->waiting.count = 0;
    self->seconds = 0;
    forget_drawn(self);
    htx_restart_player(self->player);
    if (self->peer) {
        memset(self->rdram, 0, self->rdram_size);
        memset(self->hidden, 0, self->rdram_size / 2);
        start_peer(self);
    }
}

void close_replayer(replayer *self)
{
    unload_peer(self->peer);
    if (self->view != self->context)
        htx_destroy(self->view);
    htx_destroy(self->kept.memory);
    free(self->kept.scaled.pixels);
    free(self->before_task);
    htx_destroy_player(self->player);
    htx_destroy(self->context);
    free(self->waiting.words);
    *self = (replayer){0};
}

static bool check(const replayer *self, htx_status status)
{
    return status == HTX_OK || complain("%s", htx_message(self->context));
}

bool run_waiting(replayer *self)
{
    word_list work = self->waiting;
    self->waiting.count = 0;
    if (!work.count || self->choice.no_draw)
        return true;
    double start = seconds_now();
    htx_status status = htx_submit(self->context, work.words, work.count);
    htx_finish(self->context);
    if (self->peer) {
        start = seconds_now();
        self->peer->run(work.words, work.count);
    }
    self->seconds += seconds_now() - start;
    return check(self, status);
}

htx_status lower_task(replayer *self, const htx_record *task, word_list *commands)
{
    htx_set_sink(self->context,
                 &(htx_sink){.on_words = keep_emitted, .skip_drawing = true, .user = commands});
    htx_status status = htx_play_record(self->player, task);
    htx_set_sink(self->context, NULL);
    return status;
}

/* A peer gets the task's commands, and what the microcode wrote beside them: a matrix stack, a
 * FIFO, or whatever else it pleased. */
static bool run_task_for_peer(replayer *self, const htx_record *task)
{
    enum { BLOCK = 256 };
    const uint8_t *ours = htx_get_desc(self->context)->rdram;
    const uint8_t *our_hidden = htx_get_desc(self->context)->hidden;
    uint32_t size = task->kind == HTX_RECORD_OS_TASK ? self->rdram_size : 0; /* S2DEX writes none */
    memcpy(self->before_task, ours, size);
    bool lowered = check(self, lower_task(self, task, &self->waiting));
    for (uint32_t block = 0; block < size; block += BLOCK) {
        if (memcmp(ours + block, self->before_task + block, BLOCK) == 0)
            continue;
        fetch_hidden(self, block, BLOCK);
        for (uint32_t at = block; at < block + BLOCK; at += 8) { /* the unit of the RSP's DMA */
            if (memcmp(ours + at, self->before_task + at, 8) != 0) {
                memcpy(self->rdram + at, ours + at, 8);
                memcpy(self->hidden + at / 2, our_hidden + at / 2, 4);
            }
        }
        store_hidden(self, block, BLOCK);
    }
    return run_waiting(self) && lowered;
}

static bool run_task(replayer *self, const htx_record *task)
{
    if (self->peer)
        return run_task_for_peer(self, task);
    double start = seconds_now();
    htx_status status = htx_play_record(self->player, task);
    htx_finish(self->context);
    self->seconds += seconds_now() - start;
    return check(self, status);
}

const char *rsp_used(const replayer *self)
{
    htx_stats stats = htx_get_stats(self->context);
    if (!stats.interpreted_tasks)
        return stats.hle_tasks ? "hle" : NULL;
    return stats.hle_tasks ? "both" : "interpreter";
}

static void keep_range(replayer *self, uint32_t address, uint32_t size)
{
    const htx_desc *kept = htx_get_desc(self->kept.memory);
    uint32_t start = address & 0xFFFFF8;
    if (start >= self->rdram_size)
        return;
    size = (size + 15) & ~7U;
    size = size < self->rdram_size - start ? size : self->rdram_size - start;
    fetch_hidden(self, start, size);
    memcpy((uint8_t *)kept->rdram + start, self->rdram + start, size);
    memcpy(kept->hidden + start / 2, self->hidden + start / 2, size / 2);
}

static void keep_images(replayer *self)
{
    uint64_t pixels = htx_get_stats(self->context).pixels;
    if (pixels == self->kept.pixels)
        return;
    if (!self->kept.memory)
        self->kept.memory = make_context(
            &(renderer_choice){.layout = htx_get_desc(self->view)->layout}, self->rdram_size);
    htx_image image = frame_image(self);
    htx_registers chip;
    htx_get_registers(self->context, &chip);
    uint32_t count = image.width * image.height;
    keep_range(self, image.address, count * pixel_bytes(&image));
    keep_range(self, chip.depth_address, chip.depth_address ? 2 * count : 0);
    if (self->choice.scale > 1) {
        free(self->kept.scaled.pixels);
        self->kept.scaled = read_image(self->view, &image);
    }
    self->kept.pixels = pixels;
    self->kept.depth_address = chip.depth_address;
}

bool is_flushed_over(const replayer *self)
{
    return self->kept.pixels && self->kept.pixels == htx_get_stats(self->context).pixels;
}

void forget_drawn(replayer *self)
{
    self->kept.pixels = 0;
}

htx_context *drawn_memory(replayer *self, uint32_t *depth_address)
{
    htx_registers chip;
    htx_get_registers(self->context, &chip);
    bool kept = is_flushed_over(self);
    if (depth_address)
        *depth_address = kept ? self->kept.depth_address : chip.depth_address;
    if (!kept)
        fetch_hidden(self, 0, self->rdram_size);
    return kept ? self->kept.memory : self->view;
}

/* Nothing is known of where a peer has written, so it gets all of the memory. */
static void flush_to_peer(replayer *self, htx_record_kind kind)
{
    const htx_desc *ours = htx_get_desc(self->context);
    if (kind == HTX_RECORD_FLUSH_RDRAM) {
        memcpy(self->rdram, ours->rdram, self->rdram_size);
    } else {
        memcpy(self->hidden, ours->hidden, self->rdram_size / 2);
        store_hidden(self, 0, self->rdram_size);
    }
}

bool play_words(replayer *self, const uint32_t *command)
{
    append_words(&self->waiting, command, htx_command_length(command[0]));
    return self->waiting.count < BATCH_WORDS || run_waiting(self);
}

bool play_record(replayer *self, const htx_record *record)
{
    if (record->words)
        return play_words(self, record->words);
    bool ran = run_waiting(self);
    if (is_task(record->kind))
        return run_task(self, record) && ran;
    if (is_flush(record->kind) && !self->choice.no_picture)
        keep_images(self);
    htx_status status = htx_play_record(self->player, record);
    if (is_flush(record->kind) && self->peer)
        flush_to_peer(self, record->kind);
    return check(self, status) && ran;
}

bool play_file(replayer *self, const char *path, const input_options *reading)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    for (htx_record record; next_record(&in, &record);)
        survive(&in, play_record(self, &record));
    close_input(&in);
    return !in.failed;
}

void fetch_hidden(replayer *self, uint32_t address, uint32_t size)
{
    if (size && self->peer && self->peer->give_hidden)
        self->peer->give_hidden(address / 2, (address + size + 1) / 2 - address / 2);
}

void store_hidden(replayer *self, uint32_t address, uint32_t size)
{
    if (size && self->peer && self->peer->take_hidden)
        self->peer->take_hidden(address / 2, (address + size + 1) / 2 - address / 2);
}

bool fetch_tmem(replayer *self, uint8_t *bytes)
{
    if (!self->peer)
        htx_get_tmem(self->context, bytes);
    else if (self->peer->give_tmem)
        self->peer->give_tmem(bytes);
    return !self->peer || self->peer->give_tmem;
}

void scan_out(replayer *self, picture *screen)
{
    if (self->peer) {
        fetch_hidden(self, 0, self->rdram_size);
        for (unsigned i = 0; i < HTX_VI_REGISTER_COUNT; i++)
            htx_set_vi_register(self->view, i, htx_get_vi_register(self->context, i));
    }
    uint32_t width = htx_picture_width(self->view);
    size_t stride = (size_t)4 * width;
    if (!screen->pixels)
        *screen = new_picture(width, HTX_PICTURE_HEIGHT_MAX * htx_get_desc(self->view)->scale);
    screen->height = htx_picture_height(self->view);
    if (htx_scanout(self->view, screen->pixels, stride, stride * screen->height) != HTX_OK)
        die("%s", htx_message(self->view));
}

htx_image shown_image(const replayer *self)
{
    const htx_context *context = self->context;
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

htx_image frame_image(const replayer *self)
{
    htx_image image = htx_drawn_image(self->context);
    if (!image.width || !image.height) {
        htx_registers chip;
        htx_get_registers(self->context, &chip);
        image = chip.color_image;
        image.height = ((chip.scissor[1] & 0xFFF) + 3) / 4;
    }
    if (!image.width || !image.height)
        image = shown_image(self);
    return image.width && image.height ? image : (htx_image){0};
}

picture read_image(htx_context *memory, const htx_image *image)
{
    uint32_t scale = htx_get_desc(memory)->scale;
    picture read = new_picture(image->width * scale, image->height * scale);
    if (htx_read_scaled_rgba8(memory, image, read.pixels, (size_t)4 * read.width) != HTX_OK)
        die("%s", htx_message(memory));
    return read;
}

picture read_frame(replayer *self, const htx_image *image)
{
    const picture *kept = &self->kept.scaled;
    if (!kept->pixels || !is_flushed_over(self))
        return read_image(drawn_memory(self, NULL), image);
    picture copy = new_picture(kept->width, kept->height);
    memcpy(copy.pixels, kept->pixels, (size_t)4 * kept->width * kept->height);
    return copy;
}
