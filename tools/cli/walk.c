#include "tools/cli/walk.h"
#include "tools/cli/describe/geometry_commands.h"

#include <string.h>

static void meet_entry(void *user, const htx_list_entry *entry)
{
    walker *self = user;
    self->now.entry = *entry;
    self->now.geometry_mode = geometry_mode_after(entry, self->now.geometry_mode);
    if (self->on_entry && !self->stop)
        self->on_entry(self);
}

static void meet_command(void *user, const uint32_t *words, size_t count)
{
    walker *self = user;
    if (self->stop)
        return;
    self->now.number = self->commands++;
    memcpy(self->now.words, words, count * sizeof *words);
    if (self->on_command)
        self->on_command(self);
}

static bool play(walker *self, const htx_record *record)
{
    replayer *guide = &self->guide;
    /* Following a pixel needs no memory to be up to date between commands. */
    if (!self->survives_lockups)
        return play_record(guide, record) && (self->on_pixel || run_waiting(guide));
    htx_status status = record->words ? htx_submit(guide->context, record->words,
                                                   htx_command_length(record->words[0]))
                                      : htx_play_record(guide->player, record);
    return status == HTX_OK || status == HTX_ERR_LOCKUP ||
           complain("%s", htx_message(guide->context));
}

bool walk(walker *self, const char *path, const input_options *reading)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    replayer *guide = &self->guide;
    self->in = &in;
    prepare_replayer(guide, &(renderer_choice){0}, &in);
    htx_set_sink(guide->context, &(htx_sink){.on_entry = meet_entry, .user = self});
    htx_observe(guide->context, &(htx_observer){.before_command = meet_command,
                                                .on_pixel = self->on_pixel,
                                                .x = self->x,
                                                .y = self->y,
                                                .user = self,
                                                .whole_runs = self->on_pixel != NULL,
                                                .skip_primitives = self->skips_drawing});

    for (htx_record record; !self->stop && next_record(&in, &record);) {
        if (!record.words && !survive(&in, run_waiting(guide) || self->stop))
            break;
        self->now.frame = in.frame;
        self->now.in_list = is_task(record.kind);
        self->now.geometry_mode = 0;
        if (self->on_record && !record.words && !self->stop)
            self->on_record(self, &record);
        bool played = self->stop || play(self, &record);
        survive(&in, played || self->stop);
    }
    self->in = NULL;
    close_input(&in);
    return !in.failed;
}

void require_reached(const walker *self, const char *path, uint32_t frame, uint32_t command)
{
    if (self->stop)
        return;
    must(has_frame(&(input){.path = path, .frame = self->now.frame}, frame));
    if (command != ANY && command >= self->commands)
        die("%s: there is no command %u; the capture has %" PRIu64, path, command, self->commands);
}
