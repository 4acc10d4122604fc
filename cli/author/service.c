#include "author/service.h"

#include "program.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum { MAX_RESPONSE_BYTES = 32 << 20, LONGEST_WAIT_SECONDS = 300, MAX_QUOTED = 500, SHORTEST_SECRET = 8 };

typedef struct Response {
    char *bytes;
    size_t size;
    CURLcode code;
    long status;
    json_t *json;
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
static char *without_key(const Service *service, char *text) {
    size_t length = service->key ? strlen(service->key) : 0;
    for (char *at = text; length >= SHORTEST_SECRET && (at = strstr(at, service->key)); at += length) {
        memset(at, '*', length);
    }
    return text;
}

static Response post(Service *service, const char *body) {
    Response response = {0};
    curl_easy_setopt(service->curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(service->curl, CURLOPT_WRITEDATA, &response);
    response.code = curl_easy_perform(service->curl);
    curl_easy_getinfo(service->curl, CURLINFO_RESPONSE_CODE, &response.status);
    response.json = response.bytes ? json_loads(response.bytes, 0, NULL) : NULL;
    return response;
}

static const char *string_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Gemini wraps its error in an array.
static const json_t *error_of(const Response *response) {
    return json_object_get(json_is_array(response->json) ? json_array_get(response->json, 0) : response->json,
                           "error");
}

static char *describe_failure(const Service *service, const Response *response) {
    if (response->code) {
        return format_text("no answer from the service: %s", response->code == CURLE_WRITE_ERROR
                                                                 ? "it sent more than 32 MiB"
                                                                 : curl_easy_strerror(response->code));
    }
    const json_t *error = error_of(response);
    const char *said = json_is_string(error) ? json_string_value(error) : string_in(error, "message");
    char *quoted =
        without_key(service, format_text("%s", *said || !response->bytes ? said : response->bytes));
    long status = response->status;
    const char *hint = status == 401 || status == 403 ? " (check the key)"
                       : status == 404                ? " (check --endpoint and --model)"
                       : status / 100 == 3 ? " (a redirect is not followed; give the final address)"
                       : status == 200     ? " with no chat completion"
                                           : "";
    char *failure = format_text("the service answered %ld%s: %.*s", status, hint, MAX_QUOTED, quoted);
    free(quoted);
    return failure;
}

static bool may_pass(const Response *response) {
    const json_t *error = error_of(response);
    if (!strcmp(string_in(error, "type"), "insufficient_quota") ||
        !strcmp(string_in(error, "code"), "insufficient_quota")) {
        return false;
    }
    CURLcode code = response->code;
    long status = response->status;
    return code ? code == CURLE_OPERATION_TIMEDOUT || code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR ||
                      code == CURLE_SEND_ERROR || code == CURLE_PARTIAL_FILE || code == CURLE_HTTP2_STREAM
                : status == 408 || status == 409 || status == 429 || status >= 500;
}

// What the service asks for, in any of its three ways; else a doubling wait with jitter.
static double seconds_to_wait(Service *service, const Response *response, int attempt) {
    struct curl_header *header = NULL;
    if (!curl_easy_header(service->curl, "retry-after-ms", 0, CURLH_HEADER, -1, &header)) {
        return strtod(header->value, NULL) / 1000;
    }
    curl_off_t seconds = 0;
    if (!curl_easy_header(service->curl, "retry-after", 0, CURLH_HEADER, -1, &header) &&
        !curl_easy_getinfo(service->curl, CURLINFO_RETRY_AFTER, &seconds)) {
        return (double)seconds;
    }
    const json_t *details = json_object_get(error_of(response), "details");
    for (size_t i = 0; i < json_array_size(details); i++) {
        if (*string_in(json_array_get(details, i), "retryDelay")) {
            return strtod(string_in(json_array_get(details, i), "retryDelay"), NULL);
        }
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return ldexp(0.75 + 0.25e-9 * (double)now.tv_nsec, attempt);
}

static bool read_answer(const Service *service, const Response *response, Answer *answer) {
    const json_t *choice = json_array_get(json_object_get(response->json, "choices"), 0);
    const json_t *message = json_object_get(choice, "message");
    if (response->code || response->status != 200 || !message) {
        return false;
    }
    const json_t *parts = json_object_get(message, "content");
    char *text = format_text("%s", string_in(message, "content"));
    for (size_t i = 0; i < json_array_size(parts); i++) {
        extend_text(&text, "%s", string_in(json_array_get(parts, i), "text"));
    }
    answer->text = without_key(service, text);
    answer->ran_out_of_length = !strcmp(string_in(choice, "finish_reason"), "length");
    return true;
}

char *service_ask(Service *service, const json_t *request, int attempts, Answer *answer) {
    char *body = must_have(json_dumps(request, JSON_COMPACT));
    char *failure = NULL;
    *answer = (Answer){0};
    for (int attempt = 0;; attempt++) {
        Response response = post(service, body);
        answer->status = response.status;
        failure = read_answer(service, &response, answer) ? NULL : describe_failure(service, &response);
        bool again = failure && attempt + 1 < attempts && may_pass(&response);
        double wait = again ? fmax(0, seconds_to_wait(service, &response, attempt)) : 0;
        json_decref(response.json);
        free(response.bytes);
        if (!again || wait > LONGEST_WAIT_SECONDS) {
            break;
        }
        print_plain(stderr, failure);
        fprintf(stderr, "; trying again in %.1f s\n", wait);
        free(failure);
        nanosleep(&(struct timespec){.tv_sec = (time_t)wait, .tv_nsec = (long)(1e9 * (wait - floor(wait)))},
                  NULL);
    }
    free(body);
    return failure;
}
