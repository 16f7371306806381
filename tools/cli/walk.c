#include "tools/cli/walk.h"

#include <string.h>

static void meet_entry(void *user, const htx_list_entry *entry)
{
    walker *self = user;
    self->now.entry = *entry;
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

bool walk(walker *self, const char *path, const input_options *reading)
{
    input in;
    if (!open_input(&in, path, reading))
        return false;
    renderer *guide = &self->guide;
    prepare_renderer(guide, &(renderer_choice){0}, &in);
    htx_set_sink(guide->context, &(htx_sink){.on_entry = meet_entry, .user = self});
    htx_observe(guide->context, &(htx_observer){meet_command, NULL, self->on_pixel, self->x,
                                                self->y, .user = self});

    for (htx_record record; !self->stop && next_record(&in, &record);) {
        self->now.frame = in.frame;
        self->now.in_list = is_task(record.kind);
        if (self->on_record && !record.words)
            self->on_record(self, &record);
        bool played = self->stop || (play_record(guide, &record) && run_waiting(guide));
        survive(&in, played || self->stop);
    }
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
