/* Running graphics tasks, of any microcode. htx_task(3) has the details.
 *
 * The builds of microcode that halftexel has been compared with run at a high level (the HLE). All
 * others run on its RSP interpreter. Both emit the RDP words that the microcode does.
 *
 * As with htx_submit(), other threads may go on drawing until a full sync or htx_finish(). */
#ifndef HALFTEXEL_TASK_H
#define HALFTEXEL_TASK_H

#include <halftexel/gs2dex.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For one task, resumption or direct call. Past them it stops with HTX_ERR_LIMIT. */
enum {
    HTX_NESTING_MAX = 34,             /* calls of one list from another */
    HTX_TASK_COMMANDS_MAX = 1 << 20,  /* display-list commands */
    HTX_TASK_RDP_WORDS_MAX = 1 << 24, /* 32-bit words emitted */
    HTX_TASK_CLOCKS_MAX = 1 << 26     /* about one a pixel; a quarter in fill and copy mode */
};

/* The words of an OSTask. Addresses may be physical or in KSEG0. */
enum {
    HTX_TASK_TYPE,
    HTX_TASK_FLAGS,
    HTX_TASK_BOOT,
    HTX_TASK_BOOT_SIZE,
    HTX_TASK_TEXT,
    HTX_TASK_TEXT_SIZE,
    HTX_TASK_DATA,
    HTX_TASK_DATA_SIZE,
    HTX_TASK_MATRIX_STACK,
    HTX_TASK_MATRIX_STACK_SIZE,
    HTX_TASK_FIFO,
    HTX_TASK_FIFO_END,
    HTX_TASK_LIST,
    HTX_TASK_LIST_SIZE,
    HTX_TASK_YIELD_DATA,
    HTX_TASK_YIELD_DATA_SIZE,
    HTX_TASK_WORDS
};

enum { HTX_TASK_GRAPHICS = 1 /* the type */, HTX_TASK_YIELDED = 1 /* a flag */ };

/* Runs an OSTask, given as the 16 host-endian words at 0xFC0 in DMEM, and follows its changes of
 * microcode. After an error, the commands before the faulty one have been drawn. A command that
 * would lock the RDP up is skipped, as in htx_submit().
 *
 * HTX_OTHER_UCODE means that a microcode is neither in memory nor named: see htx_get_task_state().
 */
HTX_API htx_status htx_run_task(htx_context *context, const uint32_t os_task[HTX_TASK_WORDS]);

typedef enum htx_rsp_mode {
    HTX_RSP_AUTO,     /* the HLE where it is known to be exact, and otherwise the interpreter */
    HTX_RSP_INTERPRET /* always the interpreter, for which the microcode must be in memory */
} htx_rsp_mode;

/* For htx_run_task(). It outlasts a reset, and is no part of a saved state. */
HTX_API void htx_set_rsp_mode(htx_context *context, htx_rsp_mode mode);

/* --- Telling microcodes apart --- */

enum { HTX_MICROCODE_NAME_SIZE = 32 /* with the NUL */, HTX_NAMED_MICROCODES_MAX = 16 };

/* The name of each build that the HLE runs, such as "F3DEX2-2.08"; NULL after the last. */
HTX_API const char *htx_microcode_name(size_t index);

/* Says that the microcode whose text is at this address is that build, whatever memory holds. A
 * NULL name takes that back. A name that the HLE lacks leaves the choice to what memory holds. */
HTX_API htx_status htx_name_microcode(htx_context *context, uint32_t text, const char *name);

/* The build that the HLE would run for this text and data, or NULL. */
HTX_API const char *htx_identify_microcode(htx_context *context, uint32_t text, uint32_t data,
                                           uint32_t data_size);

/* Whether memory holds this task's boot code and microcode, so that it can be interpreted. */
HTX_API bool htx_holds_microcode(htx_context *context, const uint32_t os_task[HTX_TASK_WORDS]);

/* What one microcode hands to the next at G_LOAD_UCODE. */
typedef struct htx_task_state {
    uint32_t next; /* the physical address of the next command */
    uint32_t depth;
    uint32_t stack[HTX_NESTING_MAX]; /* where calls return to, outermost first */
    uint32_t segment[16];
    uint32_t other_modes[2], scissor[2];              /* as the RDP commands that set them */
    uint32_t ucode_text, ucode_data, ucode_data_size; /* the microcode to go on with */
} htx_task_state;

/* The resume point after HTX_OTHER_UCODE. */
HTX_API void htx_get_task_state(const htx_context *context, htx_task_state *state);

/* --- The emitted RDP commands --- */

#define HTX_DIRECT_CALL UINT32_MAX

/* How a list is written: which opcodes it has, and where their fields are. */
typedef enum htx_dialect {
    HTX_DIALECT_NONE, /* not known: the entry is HTX_G_INTERPRETED */
    HTX_DIALECT_S2DEX1 = HTX_S2DEX1,
    HTX_DIALECT_S2DEX2 = HTX_S2DEX2,
    HTX_DIALECT_FAST3D,
    HTX_DIALECT_F3DEX,
    HTX_DIALECT_F3DEX2
} htx_dialect;

typedef struct htx_list_entry {
    htx_generation generation; /* HTX_NOT_S2DEX in a 3D microcode */
    htx_list_op op;
    htx_gfx command;
    uint32_t address; /* where it is, or HTX_DIRECT_CALL */
    uint32_t depth;
    uint32_t operand; /* command.w1 as a physical address, for commands in which it is one */
    htx_dialect dialect;
    const char *microcode; /* the build's name; NULL on the interpreter */
} htx_list_entry;

typedef struct htx_emitted {
    const uint32_t *words; /* whole commands */
    size_t count;
    const void *image; /* if not NULL, their loads address these bytes and not RDRAM */
    size_t image_size;
} htx_emitted;

/* Either callback may be NULL. They may read from the context, but not draw on it. Of the direct
 * calls, those that return a status make an entry. All that the interpreter emits for a task comes
 * under one entry. */
typedef struct htx_sink {
    /* Before each command is carried out, and after all that came before it was handed over. */
    void (*on_entry)(void *user, const htx_list_entry *entry);
    /* Before these words are drawn. One entry may take several calls, or none. */
    void (*on_words)(void *user, const htx_emitted *emitted);
    bool skip_drawing; /* the words go to on_words alone */
    void *user;
} htx_sink;

/* Copies the sink; NULL removes it. */
HTX_API void htx_set_sink(htx_context *context, const htx_sink *sink);

#ifdef __cplusplus
}
#endif
#endif
