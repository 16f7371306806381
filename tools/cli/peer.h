/* An outside renderer's library. */
#ifndef CLI_PEER_H
#define CLI_PEER_H

#include <halftexel/peer.h>

/* All but the first two functions may be NULL. */
typedef struct peer {
    void *library;
    struct peer *next; /* of those that are loaded */
    __typeof__(htx_peer_reset) *reset;
    __typeof__(htx_peer_run) *run;
    __typeof__(htx_peer_give_hidden) *give_hidden, *take_hidden;
    __typeof__(htx_peer_give_tmem) *give_tmem;
    __typeof__(htx_peer_scanout) *scanout;
} peer;

peer *load_peer(const char *path); /* dies on failure */
void unload_peer(peer *outside);

#endif
