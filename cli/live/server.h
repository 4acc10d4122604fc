// The panel's web server. It listens on loopback, answers only who knows its token, and reads no files.
#pragma once

#include "live/hub.h"

typedef struct Server Server;

// Starts listening; port 0 is any free one. Returns NULL and sets errno on failure.
Server *server_start(Hub *hub, uint16_t port, bool shows_pictures);
// Stops and frees the server, and closes the hub too.
void server_stop(Server *server);

uint16_t server_port(const Server *server);
// The panel's address with its token, which the caller frees.
char *server_url(const Server *server);
// An address that works once and leads to server_url; the caller frees it. It is for a browser's command
// line, which other users of the machine can read.
char *server_ticket_url(Server *server);
