// The panel's web server. It listens on loopback, answers only who knows its token, and reads no files.
#pragma once

#include "live/hub.h"

typedef struct Server Server;

// Port 0 is any free one. Returns NULL and sets errno on failure.
Server *server_start(Hub *hub, uint16_t port, bool shows_pictures);
// Closes the hub too.
void server_stop(Server *server);

uint16_t server_port(const Server *server);
// The caller frees these. The second works once and leads to the first: it is for a browser's command line,
// which other users of the machine can read.
char *server_url(const Server *server);
char *server_ticket_url(Server *server);
