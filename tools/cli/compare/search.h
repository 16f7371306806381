/* Going through a capture for the primitives on which two rivals differ. */
#ifndef CLI_COMPARE_SEARCH_H
#define CLI_COMPARE_SEARCH_H

#include "tools/cli/compare/duel.h"

/* Set the first group, and leave the rest zero. */
typedef struct search {
    walker base;

    rivals *both;
    uint32_t frame;   /* the one to look in, or ANY */
    uint32_t command; /* the one to judge, or ANY */
    bool level;       /* both start that frame from the first's memory */
    bool every;       /* go on to the end, and start each primitive from the first's memory */
    const race_result *race;               /* if they differed in a race; or NULL */
    void (*on_start)(struct search *self); /* of each pass */
    void (*on_record)(struct search *self, const htx_record *record); /* all but tasks */
    void (*on_found)(struct search *self); /* while the guide is just before the primitive */

    bool begun;
    duel contest;
    divergence found;      /* the last */
    uint64_t draws, count; /* that were judged, and that differed */
} search;

/* Complains and returns false if the capture is bad. */
bool run_search(search *self, const char *path, const input_options *reading);
void close_search(search *self);

#endif
