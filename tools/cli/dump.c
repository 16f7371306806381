#include "tools/cli/dump.h"

#include <stdlib.h>
#include <string.h>

typedef struct dump {
    input *in;
    const uint8_t *bytes; /* little-endian words */
    size_t size;
} dump;

static void add(const dump *from, htx_record record)
{
    add_record(&from->in->ahead, &record);
}

/* An address may be in KSEG0 or KSEG1. */
static uint32_t parse_address(const char *what, const char *text)
{
    return parse_number(what, text, 0, UINT32_MAX) & 0x1FFFFFFF;
}

static void read_words(const dump *from, uint32_t address, uint32_t *words, size_t count)
{
    for (const uint8_t *at = from->bytes + address; count--; at += 4)
        *words++ = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool add_commands(const dump *from, const char *range)
{
    char *first = format_text("%s", range), *colon = strchr(first, ':');
    if (!colon)
        die("--rdp must be START:END, not '%s'", range);
    *colon = '\0';
    uint32_t at = parse_address("--rdp's start", first);
    size_t end = colon[1] ? parse_address("--rdp's end", colon + 1) : from->size;
    free(first);
    if (at >= end || end > from->size || (at | end) % 8)
        return complain("%s: --rdp %s is not a range of 64-bit words within its %zu bytes",
                        from->in->path, range, from->size);
    while (at < end) {
        uint32_t words[LONGEST_COMMAND];
        read_words(from, at, words, 1);
        size_t length = htx_command_length(words[0]);
        if (4 * length > end - at)
            return complain("%s: the range ends inside the command at 0x%06X", from->in->path, at);
        read_words(from, at, words, length);
        add(from, (htx_record){.kind = HTX_RECORD_COMMAND, .words = words});
        at += (uint32_t)(4 * length);
    }
    return true;
}

static void name_microcode(const dump *from, uint32_t text, const char *name)
{
    const char *names[64];
    size_t count = 0;
    while (count < COUNT(names) && (names[count] = htx_microcode_name(count)))
        count++;
    htx_record record = {.kind = HTX_RECORD_MICROCODE_NAME, .address = text & 0xFFFFFF};
    (void)snprintf(record.name, sizeof record.name, "%s",
                   names[parse_choice("--microcode", name, names, count)]);
    add(from, record);
}

static bool add_task(const dump *from, const input_options *options)
{
    htx_record task = {.kind = HTX_RECORD_OS_TASK};
    uint32_t address = parse_address("--task", options->task);
    if (address % 4 || address + sizeof task.os_task > from->size)
        return complain("%s: no OSTask fits at 0x%06X in its %zu bytes", from->in->path, address,
                        from->size);
    read_words(from, address, task.os_task, HTX_TASK_WORDS);
    if (task.os_task[HTX_TASK_TYPE] != HTX_TASK_GRAPHICS)
        return complain(
            "%s: there is no graphics OSTask at 0x%06X: its type is 0x%X, not 1; are the "
            "address and the byte order right?",
            from->in->path, address, task.os_task[HTX_TASK_TYPE]);
    /* A task that once yielded keeps the flag, and is wanted from its start. */
    task.os_task[HTX_TASK_FLAGS] &= ~(uint32_t)HTX_TASK_YIELDED;
    if (options->microcode)
        name_microcode(from, task.os_task[HTX_TASK_TEXT], options->microcode);
    add(from, task);
    return true;
}

static void add_list(const dump *from, const input_options *options)
{
    /* The matrix stack goes among the exception vectors, where no picture, texture or list is. */
    enum { TEXT = 0, STACK_SIZE = 1024 };
    uint32_t list = parse_number("--list", options->list, 0, UINT32_MAX);
    if (options->generation) {
        uint32_t generation =
            parse_number("--generation", options->generation, HTX_S2DEX1, HTX_S2DEX2);
        add(from, (htx_record){.kind = HTX_RECORD_TASK, .generation = generation, .address = list});
        return;
    }
    name_microcode(from, TEXT, options->microcode);
    add(from, (htx_record){.kind = HTX_RECORD_OS_TASK,
                           .os_task = {[HTX_TASK_TYPE] = HTX_TASK_GRAPHICS,
                                       [HTX_TASK_TEXT] = TEXT,
                                       [HTX_TASK_MATRIX_STACK_SIZE] = STACK_SIZE,
                                       [HTX_TASK_LIST] = list}});
}

static void check_options(const input_options *options)
{
    if (!options->byte_order || !!options->list + !!options->task + !!options->rdp != 1)
        die("a raw dump of RDRAM needs --byte-order, and one of --task, --list and --rdp");
    if (options->list && !options->generation == !options->microcode)
        die("--list needs either --microcode or --generation");
    if ((options->generation && !options->list) || (options->microcode && options->rdp))
        die("--generation goes with --list, and --microcode with --list or --task");
}

static bool add_memory(dump *from, uint8_t *bytes)
{
    input *in = from->in;
    for (ptrdiff_t got = 1; got && from->size <= HTX_RDRAM_MAX; from->size += (size_t)got)
        if ((got = read_stream(in->stream, bytes + from->size, HTX_RDRAM_MAX + 1 - from->size)) < 0)
            return false;
    if (is_capture(bytes, from->size))
        return complain("%s: this is a capture, and --byte-order is for a raw dump of RDRAM",
                        in->path);
    if (from->size == 0 || from->size > HTX_RDRAM_MAX || from->size % 4)
        return complain("%s: a dump of RDRAM is whole 32-bit words, up to 8 MiB", in->path);
    if (in->big_endian)
        swap_bytes(bytes, from->size);
    bool is_small = from->size == HTX_RDRAM_MAX / 2;
    in->header =
        (htx_capture_header){is_small ? HTX_RDRAM_MAX / 2 : HTX_RDRAM_MAX, HTX_RDRAM_MAX / 2};
    add(from, (htx_record){.kind = HTX_RECORD_STAGE_RDRAM, .bytes = bytes, .size = from->size});
    add(from, (htx_record){.kind = HTX_RECORD_FLUSH_RDRAM});
    return true;
}

bool read_dump(input *in, const input_options *options)
{
    static const char *const orders[] = {"big", "little"};
    check_options(options);
    in->big_endian = parse_choice("--byte-order", options->byte_order, orders, COUNT(orders)) == 0;
    uint8_t *bytes = allocate(HTX_RDRAM_MAX + 1);
    dump from = {.in = in, .bytes = bytes};
    bool read = add_memory(&from, bytes);
    if (read && options->list)
        add_list(&from, options);
    else if (read)
        read = options->task ? add_task(&from, options) : add_commands(&from, options->rdp);
    free(bytes);
    return read;
}
