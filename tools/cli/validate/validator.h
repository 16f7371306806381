/* Finding mistakes in display lists and RDP commands. docs/listing.md has the rules. */
#ifndef CLI_VALIDATE_VALIDATOR_H
#define CLI_VALIDATE_VALIDATOR_H

#include "tools/cli/describe/describe.h"

typedef enum severity {
    SEVERITY_NOTE,    /* harmless as it stands */
    SEVERITY_WARNING, /* a console draws it, but hardly as it was meant, or not every time */
    SEVERITY_ERROR /* a console hangs, or memory or the microcode is overwritten or read at random
                    */
} severity;

/* The command that set some state. */
typedef struct origin {
    uint64_t time;    /* counts all commands, from 1. 0 if the state was never set */
    const char *name; /* NULL if a saved state brought it */
    bool is_rdp, in_list;
    uint64_t number;  /* if it is an RDP command */
    uint32_t address; /* of the list command that it is, or that emitted it */
} origin;

enum { CAUSES_MAX = 3 };

typedef struct finding {
    const char *rule, *text;
    severity severity;
    origin at; /* the command that breaks the rule */
    origin causes[CAUSES_MAX];
    size_t cause_count;
} finding;

typedef struct validator validator;

/* A mistake in some state is reported for the first command that it affects in each frame. */
validator *open_validator(const walker *walk, void (*report)(void *user, const finding *found),
                          void *user);
void close_validator(validator *self);

/* Call these from the walk's callbacks. */
void validate_record(validator *self, const htx_record *record);
void validate_entry(validator *self, const list_command *command);
void validate_command(validator *self);

#endif
