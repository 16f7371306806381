#include "lib/capture/held_task.h"

#include "lib/base/checksum.h"

static bool has_grain(const uint32_t *set, uint32_t grain)
{
    return bit(set[grain / 32], grain % 32);
}

/* Returns whether it is new. */
static bool add_grain(uint32_t *set, uint32_t grain)
{
    bool is_new = !has_grain(set, grain);
    set[grain / 32] |= 1U << grain % 32;
    return is_new;
}

/* The first grain in the set from this one on, or the number of all grains. */
static uint32_t next_grain(const uint32_t *set, uint32_t grain)
{
    while (grain < 32 * GRAIN_SET_WORDS && !has_grain(set, grain))
        grain = set[grain / 32] ? grain + 1 : (grain | 31) + 1;
    return grain;
}

#define EACH_GRAIN(grain, set)                                                                     \
    for (uint32_t grain = 0; ((grain) = next_grain(set, grain)) < 32 * GRAIN_SET_WORDS; (grain)++)

static uint64_t digest_of_grain(const htx_held_task *task, uint32_t grain)
{
    uint64_t digest = grain;
    for (uint32_t at = 0; at < GRAIN; at += 8) {
        uint64_t word;
        memcpy(&word, task->mirror->rdram.real + grain * GRAIN + at, sizeof word);
        digest = htx_checksum(digest, word);
    }
    return digest;
}

/* A sum, so that grains can be added in any order. */
static uint64_t digest_of_touched(const htx_held_task *task)
{
    uint64_t digest = 0;
    EACH_GRAIN(grain, task->touched)
    digest += digest_of_grain(task, grain);
    return digest;
}

void htx_hold_task(htx_held_task *task, const htx_record *record)
{
    task->running = true;
    task->record = *record;
    task->host_had_turn = false;
    task->count = 0;
    memset(task->touched, 0, sizeof task->touched);
    memset(task->written, 0, sizeof task->written);
}

static uint32_t end_of(const htx_held_task *task, htx_extent extent)
{
    return (uint32_t)min32((int32_t)(extent.address + extent.size), (int32_t)task->mirror->size);
}

/* At its first touch, a grain is still as it was before the task. */
void htx_task_touches(htx_held_task *task, htx_extent extent, bool writes)
{
    uint32_t end = end_of(task, extent);
    for (uint32_t grain = extent.address / GRAIN; grain * GRAIN < end; grain++) {
        bool first_touch = add_grain(task->touched, grain);
        bool first_write = writes && add_grain(task->written, grain);
        if (first_touch || first_write)
            htx_mirror_mend(task->mirror, (htx_extent){grain * GRAIN, GRAIN}, writes);
        if (first_touch && task->host_had_turn)
            task->digest += digest_of_grain(task, grain);
    }
}

/* What a clear finds in memory is of no account, unless the task has touched it already. */
static void forget_cleared(htx_held_task *task, htx_extent extent)
{
    uint32_t end = end_of(task, extent) / GRAIN;
    for (uint32_t grain = (extent.address + GRAIN - 1) / GRAIN; grain < end; grain++) {
        if (add_grain(task->touched, grain)) {
            add_grain(task->written, grain);
            htx_mirror_forget(task->mirror, (htx_extent){grain * GRAIN, GRAIN});
        }
    }
}

bool htx_hold_command(htx_held_task *task, const uint32_t *words, const htx_reach *reach,
                      htx_extent cleared, bool gives_host_a_turn)
{
    uint32_t length = command_length(words[0]);
    if (task->count + length > HELD_WORDS_MAX ||
        (task->host_had_turn && (reach->loads || reach->draws))) {
        htx_release_task(task, false);
        return false;
    }
    forget_cleared(task, cleared);
    for (size_t i = 0; i < reach->count; i++)
        htx_task_touches(task, reach->extents[i], reach->draws);
    memcpy(task->words + task->count, words, length * sizeof *words);
    task->count += length;
    if (gives_host_a_turn && !task->host_had_turn) {
        task->host_had_turn = true;
        task->digest = digest_of_touched(task);
    }
    return true;
}

void htx_release_task(htx_held_task *task, bool repeatable)
{
    htx_mirror *mirror = task->mirror;
    task->running = false;
    htx_mirror_flush(mirror);
    if (repeatable && (!task->host_had_turn || task->digest == digest_of_touched(task))) {
        emit(mirror->tape, task->record);
    } else {
        emit_commands(mirror->tape, task->words, task->count);
        /* The commands leave out what the microcode and the host wrote. */
        mirror->rdram.needs_flush = mirror->hidden.needs_flush = true;
    }
    EACH_GRAIN(grain, task->written)
    htx_mirror_follow(mirror, (htx_extent){grain * GRAIN, GRAIN});
}
