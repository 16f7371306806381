#include "tools/cli/compare/search.h"

static void begin(search *self)
{
    if (self->begun)
        return;
    self->begun = true;
    prepare_rivals(self->both, &(input){.header = {self->base.guide.rdram_size, 0}});
    restart_duel(&self->contest);
}

/* The rivals get a task's commands from the guide, which also reports the faults. */
static void meet_record(walker *base, const htx_record *record)
{
    search *self = (search *)base;
    replayer *sides = self->both->sides;
    begin(self);
    if (is_task(record->kind) || record->kind == HTX_RECORD_MICROCODE_NAME)
        return;
    play_record(&sides[0], record);
    play_record(&sides[1], record);
    if (self->on_record)
        self->on_record(self, record);
    if (record->kind != HTX_RECORD_END_FRAME)
        return;
    base->stop = base->now.frame == self->frame;
    if (self->level && base->now.frame + 1 == self->frame)
        copy_memory(&sides[1], &sides[0], ALL_MEMORY);
}

static void meet_command(walker *base)
{
    search *self = (search *)base;
    replayer *sides = self->both->sides;
    const place *now = &base->now;
    begin(self);
    if (self->on_record)
        self->on_record(self, &(htx_record){.kind = HTX_RECORD_COMMAND, .words = now->words});
    base->stop = now->number == self->command;
    if (!is_primitive(now->words) || (self->frame != ANY && now->frame != self->frame) ||
        (self->command != ANY && now->number != self->command)) {
        play_both(&self->contest, now);
        return;
    }
    if (self->command != ANY) {
        run_waiting(&sides[0]);
        run_waiting(&sides[1]);
        copy_memory(&sides[1], &sides[0], ALL_MEMORY);
    }

    divergence found;
    self->draws++;
    if (judge_draw(&self->contest, now, &found)) {
        blame(&self->contest, &found);
        self->found = found;
        self->count++;
        base->stop |= !self->every;
        if (self->on_found)
            self->on_found(self);
    }
    if (self->every)
        level_rivals(&self->contest);
}

/* A renderer may write where the command cannot reach, so if the first pass finds nothing a second
 * watches the address at which the race ended. */
bool run_search(search *self, const char *path, const input_options *reading)
{
    int passes = self->race && !self->both->tolerance ? 2 : 1;
    self->contest.both = self->both;
    self->count = 0;
    for (int pass = 0; pass < passes && !self->count; pass++) {
        self->base = (walker){
            .on_record = meet_record, .on_command = meet_command, .guide = self->base.guide};
        self->contest.watching = pass;
        self->contest.watched = pass ? self->race->memory.first : 0;
        self->begun = false;
        self->draws = 0;
        if (self->on_start)
            self->on_start(self);
        if (!walk(&self->base, path, reading))
            return false;
    }
    return true;
}

void close_search(search *self)
{
    close_replayer(&self->base.guide);
    close_duel(&self->contest);
}
