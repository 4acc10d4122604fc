#include "live/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <pthread.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    SECRET_LENGTH = 32,
    MAX_BODY_BYTES = 16 << 10,
    MAX_CONNECTIONS = 64,
    IDLE_SECONDS = 60,
    STREAM_BLOCK_BYTES = 128 << 10,
};

typedef char Secret[SECRET_LENGTH + 1];
typedef struct MHD_Connection Connection;
typedef struct MHD_Response Response;

struct Server {
    Hub *hub;
    struct MHD_Daemon *daemon;
    char *page, *policy;
    Secret token, ticket; // the ticket is empty unless it is waiting to be used
    pthread_mutex_t ticket_lock;
};

typedef struct Body {
    size_t size;
    char text[MAX_BODY_BYTES + 1];
} Body;

static const char script[] = {
#include "live/main.js.inc"
};
static const char style[] = {
#include "live/page.css.inc"
};

static bool make_secret(Secret secret) {
    unsigned char bytes[SECRET_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes)) {
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    }
    return true;
}

// Takes as long wherever the two differ.
static bool is_secret(const Secret secret, const char *given) {
    if (!given || strlen(given) != SECRET_LENGTH) {
        return false;
    }
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < SECRET_LENGTH; i++) {
        difference |= (unsigned char)(secret[i] ^ given[i]);
    }
    return !difference;
}

static const char *header(Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *query(Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static uint64_t query_number(Connection *connection, const char *name) {
    const char *text = query(connection, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

// With any port, since the near end of an SSH tunnel may have another.
static bool is_loopback(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (!strncasecmp(host, names[i], length)) {
            const char *port = host + length;
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

// A foreign Host is a site whose name has been pointed here; a foreign Origin is another site's script.
static bool comes_from_own_page(Connection *connection) {
    static const char scheme[] = "http://";
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    return is_loopback(host) && (!origin || (!strncmp(origin, scheme, strlen(scheme)) &&
                                             !strcasecmp(origin + strlen(scheme), host)));
}

static enum MHD_Result respond(const Server *server, Connection *connection, unsigned status,
                               const char *type, Response *response) {
    const char *const headers[][2] = {{"Content-Type", type},
                                      {"Content-Security-Policy", server->policy},
                                      {"Cache-Control", "no-store"},
                                      {"Referrer-Policy", "same-origin"},
                                      {"X-Content-Type-Options", "nosniff"}};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    }
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static Response *text_response(const char *text) {
    return must_have(MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT));
}

static enum MHD_Result say(const Server *server, Connection *connection, unsigned status, const char *text) {
    return respond(server, connection, status, "text/plain; charset=utf-8", text_response(text));
}

static bool spend_ticket(Server *server, const char *given) {
    pthread_mutex_lock(&server->ticket_lock);
    bool is_good = is_secret(server->ticket, given);
    if (is_good) {
        memset(server->ticket, 0, sizeof server->ticket);
    }
    pthread_mutex_unlock(&server->ticket_lock);
    return is_good;
}

static enum MHD_Result lead_to_page(const Server *server, Connection *connection) {
    Response *response = text_response("");
    char *location = format_text("/?token=%s", server->token);
    MHD_add_response_header(response, "Location", location);
    free(location);
    return respond(server, connection, MHD_HTTP_SEE_OTHER, "text/plain", response);
}

static ssize_t read_stream(void *page, uint64_t position, char *bytes, size_t capacity) {
    (void)position;
    size_t size = page_read(page, bytes, capacity);
    return size ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
}

static void end_stream(void *page) {
    page_leave(page);
}

static enum MHD_Result begin_stream(const Server *server, Connection *connection) {
    Page *page = page_join(server->hub, query_number(connection, "page"));
    return respond(server, connection, MHD_HTTP_OK, "application/octet-stream",
                   must_have(MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES,
                                                               read_stream, page, end_stream)));
}

// Only a request that has passed these is given memory for its body.
static enum MHD_Result admit(Server *server, Connection *connection, void **body) {
    const char *length = header(connection, "Content-Length");
    if (!comes_from_own_page(connection)) {
        return say(server, connection, MHD_HTTP_FORBIDDEN,
                   "Orrery answers only its own page, at 127.0.0.1 or localhost.\n");
    }
    if (spend_ticket(server, query(connection, "ticket"))) {
        return lead_to_page(server, connection);
    }
    if (!is_secret(server->token, query(connection, "token"))) {
        return say(server, connection, MHD_HTTP_FORBIDDEN,
                   "This address lacks the token of this run. Open the whole address that Orrery printed.\n");
    }
    if (header(connection, "Transfer-Encoding") || (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES)) {
        return say(server, connection, MHD_HTTP_CONTENT_TOO_LARGE,
                   "A request must state its length, which is at most 16 KiB.\n");
    }
    *body = must_have(calloc(1, sizeof(Body)));
    return MHD_YES;
}

static enum MHD_Result take_commands(const Server *server, Connection *connection, const Body *body) {
    hub_allow_pictures(server->hub, query_number(connection, "page"), query_number(connection, "pictures"));
    return hub_add_commands(server->hub, body->text)
               ? say(server, connection, MHD_HTTP_NO_CONTENT, "")
               : say(server, connection, MHD_HTTP_TOO_MANY_REQUESTS, "Too many commands are waiting.\n");
}

static enum MHD_Result give_plot(const Server *server, Connection *connection) {
    const char *name = query(connection, "name");
    char *csv = name ? hub_ask_for_plot(server->hub, name, (size_t)query_number(connection, "rows")) : NULL;
    if (!csv) {
        return say(server, connection, MHD_HTTP_NOT_FOUND, "Nothing of that name is being plotted.\n");
    }
    return respond(server, connection, MHD_HTTP_OK, "text/csv; charset=utf-8",
                   must_have(MHD_create_response_from_buffer(strlen(csv), csv, MHD_RESPMEM_MUST_FREE)));
}

// Called for a request's headers, then for each piece of its body, then once more.
static enum MHD_Result answer(void *context, Connection *connection, const char *path, const char *method,
                              const char *version, const char *piece, size_t *piece_size, void **kept) {
    (void)version;
    Server *server = context;
    Body *body = *kept;
    if (!body) {
        return admit(server, connection, kept);
    }
    if (*piece_size > MAX_BODY_BYTES - body->size) {
        return MHD_NO;
    }
    if (*piece_size) {
        memcpy(body->text + body->size, piece, *piece_size);
        body->size += *piece_size;
        *piece_size = 0;
        return MHD_YES;
    }
    bool gets = !strcmp(method, "GET");
    if (gets && !strcmp(path, "/")) {
        return respond(server, connection, MHD_HTTP_OK, "text/html; charset=utf-8",
                       text_response(server->page));
    }
    if (gets && !strcmp(path, "/stream")) {
        return begin_stream(server, connection);
    }
    if (gets && !strcmp(path, "/plot")) {
        return give_plot(server, connection);
    }
    if (!strcmp(method, "POST") && !strcmp(path, "/commands")) {
        return take_commands(server, connection, body);
    }
    return say(server, connection, MHD_HTTP_NOT_FOUND, "There is nothing here.\n");
}

static void forget_request(void *context, Connection *connection, void **kept,
                           enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    free(*kept);
}

// The page is one piece, because every request needs the token.
static void write_page(Server *server, const Secret nonce, bool shows_pictures) {
    server->policy = format_text("default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; "
                                 "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
                                 "frame-ancestors 'none'",
                                 nonce, nonce);
    server->page =
        format_text("<!doctype html><html lang=en><meta charset=utf-8>"
                    "<meta name=viewport content='width=device-width,initial-scale=1'><title>Orrery</title>"
                    "<link rel=icon href=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' "
                    "viewBox='0 0 16 16' "
                    "fill='%%23f2b84b'><circle cx='8' cy='8' r='6' fill='none' stroke='%%23949cb0'/>"
                    "<circle cx='8' cy='8' r='3'/><circle cx='12.3' cy='3.7' r='2'/></svg>\">"
                    "<style nonce=%s>%s</style><body%s><p class=orrery-loading role=status>Loading…</p>"
                    "<script type=module nonce=%s>%s</script>",
                    nonce, style, shows_pictures ? " data-pictures" : "", nonce, script);
}

Server *server_start(Hub *hub, uint16_t port, bool shows_pictures) {
    Server *server = must_have(calloc(1, sizeof *server));
    server->hub = hub;
    pthread_mutex_init(&server->ticket_lock, NULL);
    Secret nonce;
    if (make_secret(server->token) && make_secret(nonce)) {
        write_page(server, nonce, shows_pictures);
        struct sockaddr_in address = {
            .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        server->daemon =
            MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, port, NULL, NULL,
                             answer, server, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_LIMIT,
                             (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                             MHD_OPTION_NOTIFY_COMPLETED, forget_request, NULL, MHD_OPTION_END);
    }
    if (!server->daemon) {
        int cause = errno;
        server_stop(server);
        errno = cause;
        return NULL;
    }
    return server;
}

void server_stop(Server *server) {
    hub_close(server->hub);
    MHD_stop_daemon(server->daemon);
    pthread_mutex_destroy(&server->ticket_lock);
    free(server->page);
    free(server->policy);
    free(server);
}

uint16_t server_port(const Server *server) {
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

char *server_url(const Server *server) {
    return format_text("http://127.0.0.1:%u/?token=%s", server_port(server), server->token);
}

char *server_ticket_url(Server *server) {
    pthread_mutex_lock(&server->ticket_lock);
    make_secret(server->ticket);
    char *url = format_text("http://127.0.0.1:%u/?ticket=%s", server_port(server), server->ticket);
    pthread_mutex_unlock(&server->ticket_lock);
    return url;
}
