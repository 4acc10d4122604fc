#include "author/service.h"

#include "program.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_RESPONSE_BYTES = 32 << 20,
    LONGEST_WAIT_SECONDS = 300,
    MAX_FAILURE_BYTES = 600,
    SHORTEST_SECRET = 8
};

// An address that has never answered is more likely wrong than busy.
enum { ATTEMPTS = 6, ATTEMPTS_TO_REACH = 4 };

typedef struct Response {
    char *bytes;
    size_t size;
} Response;

static bool is_loopback(const char *host) {
    return !strcmp(host, "localhost") || !strcmp(host, "[::1]") ||
           (!strncmp(host, "127.", 4) && !host[strspn(host, "0123456789.")]);
}

static char *aim(Service *service, CURLU *url, const char *endpoint) {
    char *scheme = NULL, *host = NULL, *path = NULL, *whole = NULL, *problem = NULL;
    if (curl_url_set(url, CURLUPART_URL, endpoint, 0) || curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) ||
        curl_url_get(url, CURLUPART_HOST, &host, 0) || curl_url_get(url, CURLUPART_PATH, &path, 0) ||
        (strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0)) {
        problem = format_text("--endpoint needs a URL that starts with https:// or http://");
    } else if (service->key && !strcmp(scheme, "http") && !is_loopback(host)) {
        problem = format_text("the key would cross the network unencrypted; use https://, or unset the key");
    } else {
        int length = (int)strlen(path) - ends_with(path, "/");
        char *full = format_text("%.*s%s", length, path,
                                 ends_with(path, "/chat/completions") ? "" : "/chat/completions");
        curl_url_set(url, CURLUPART_PATH, full, 0);
        curl_url_get(url, CURLUPART_URL, &whole, 0);
        curl_easy_setopt(service->curl, CURLOPT_URL, whole);
        // A proxy would read a plain request, key and all.
        if (is_loopback(host)) {
            curl_easy_setopt(service->curl, CURLOPT_PROXY, "");
        }
        free(full);
    }
    char *parts[] = {scheme, host, path, whole};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        curl_free(parts[i]);
    }
    return problem;
}

static size_t take_bytes(char *bytes, size_t one, size_t size, void *context) {
    (void)one;
    Response *response = context;
    if (response->size + size > MAX_RESPONSE_BYTES) {
        return 0;
    }
    response->bytes = must_have(realloc(response->bytes, response->size + size + 1));
    memcpy(response->bytes + response->size, bytes, size);
    response->size += size;
    response->bytes[response->size] = '\0';
    return size;
}

// A bundled libcurl cannot know where this system keeps its authorities. Ours are for one that has none.
static void trust_authorities(CURL *curl) {
    char *bundled = program_data("cacert.pem");
    const char *files[] = {getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt",
                           "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", bundled};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i] && *files[i] && (i == 0 || access(files[i], R_OK) == 0)) {
            curl_easy_setopt(curl, CURLOPT_CAINFO, files[i]);
            break;
        }
    }
    free(bundled);
}

char *service_open(Service *service, const char *endpoint, const char *key_variable, double timeout) {
    const char *key = getenv(key_variable);
    key = key ? key + strspn(key, " \t") : "";
    *service = (Service){.curl = must_have(curl_easy_init()),
                         .key = *key ? format_text("%.*s", (int)strcspn(key, " \t\r\n"), key) : NULL};
    unsetenv(key_variable);
    service->headers = must_have(curl_slist_append(NULL, "Content-Type: application/json"));
    must_have(curl_slist_append(service->headers, "Expect:"));
    if (service->key) {
        char *header = format_text("Authorization: Bearer %s", service->key);
        must_have(curl_slist_append(service->headers, header));
        free(header);
    }
    // Redirects are not followed, which is libcurl's default, so the key reaches this endpoint alone.
    curl_easy_setopt(service->curl, CURLOPT_HTTPHEADER, service->headers);
    curl_easy_setopt(service->curl, CURLOPT_USERAGENT, "orrery/" ORRERY_VERSION);
    curl_easy_setopt(service->curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(service->curl, CURLOPT_TIMEOUT_MS, (long)ceil(1000 * fmin(timeout, 1e6)));
    curl_easy_setopt(service->curl, CURLOPT_CONNECTTIMEOUT, 30L);
    trust_authorities(service->curl);
    CURLU *url = must_have(curl_url());
    char *problem = aim(service, url, endpoint);
    curl_url_cleanup(url);
    return problem;
}

void service_close(Service *service) {
    curl_easy_cleanup(service->curl);
    curl_slist_free_all(service->headers);
    free(service->key);
}

// Services quote a wrong key back. A placeholder such as "ollama" is no secret, and may be part of a word.
static void mask_key(const Service *service, char *text) {
    size_t length = service->key ? strlen(service->key) : 0;
    for (char *at = text; length >= SHORTEST_SECRET && (at = strstr(at, service->key)); at += length) {
        memset(at, '*', length);
    }
}

// In seconds, or negative if no header asks for one.
static double wait_in_headers(const Service *service) {
    struct curl_header *header = NULL;
    if (!curl_easy_header(service->curl, "retry-after-ms", 0, CURLH_HEADER, -1, &header)) {
        return strtod(header->value, NULL) / 1000;
    }
    curl_off_t seconds = 0;
    bool has_wait = !curl_easy_header(service->curl, "retry-after", 0, CURLH_HEADER, -1, &header) &&
                    !curl_easy_getinfo(service->curl, CURLINFO_RETRY_AFTER, &seconds);
    return has_wait ? (double)seconds : -1;
}

static Outcome outcome_of_silence(const Service *service, CURLcode code) {
    switch (code) {
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return OUTCOME_BUSY;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_SSL_CONNECT_ERROR:
        return service->was_reached ? OUTCOME_BUSY : OUTCOME_FINAL;
    default:
        return OUTCOME_FINAL;
    }
}

static Completion no_answer(const Service *service, CURLcode code) {
    const char *cause = code == CURLE_WRITE_ERROR ? "it sent more than 32 MiB" : curl_easy_strerror(code);
    const char *hint = service->was_reached ? "" : " (check --endpoint, and that the server is running)";
    return (Completion){.outcome = outcome_of_silence(service, code),
                        .text = format_text("no answer from the service%s: %s", hint, cause),
                        .retry_seconds = -1};
}

static Completion post(Service *service, const char *body) {
    Response response = {0};
    curl_easy_setopt(service->curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(service->curl, CURLOPT_WRITEDATA, &response);
    CURLcode code = curl_easy_perform(service->curl);
    long status = 0, bytes_sent = 0;
    curl_easy_getinfo(service->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(service->curl, CURLINFO_REQUEST_SIZE, &bytes_sent);
    service->was_reached |= bytes_sent > 0;
    double wait = wait_in_headers(service);
    Completion completion;
    if (code) {
        completion = no_answer(service, code);
    } else {
        completion = completion_read(status, response.bytes ? response.bytes : "", wait >= 0);
    }
    free(response.bytes);
    if (wait >= 0) {
        completion.retry_seconds = wait;
    }
    mask_key(service, completion.text);
    if (completion.outcome != OUTCOME_ANSWERED) {
        completion.text[strnlen(completion.text, MAX_FAILURE_BYTES)] = '\0';
    }
    return completion;
}

// Doubles from about a second, with jitter.
static double backoff_seconds(int attempt) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return ldexp(0.75 + 0.25e-9 * (double)now.tv_nsec, attempt - 1);
}

Completion service_ask(Service *service, const json_t *request) {
    char *body = must_have(json_dumps(request, JSON_COMPACT));
    for (int attempt = 1;; attempt++) {
        Completion completion = post(service, body);
        double wait = completion.retry_seconds >= 0 ? completion.retry_seconds : backoff_seconds(attempt);
        bool may_pass = completion.outcome == OUTCOME_BUSY || completion.outcome == OUTCOME_BROKEN;
        if (!may_pass || attempt >= (service->was_reached ? ATTEMPTS : ATTEMPTS_TO_REACH) ||
            wait > LONGEST_WAIT_SECONDS) {
            free(body);
            return completion;
        }
        print_plain(stderr, completion.text);
        fprintf(stderr, "; trying again in %.1f s\n", wait);
        free(completion.text);
        nanosleep(&(struct timespec){.tv_sec = (time_t)wait, .tv_nsec = (long)(1e9 * (wait - floor(wait)))},
                  NULL);
    }
}
