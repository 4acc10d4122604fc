#include "common.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>

void *must_have(void *memory) {
    if (!memory) {
        fputs("error: out of memory\n", stderr);
        exit(EXIT_FAILED);
    }
    return memory;
}

char *vformat_text(const char *format, va_list arguments) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    vfprintf(stream, format, arguments);
    fclose(stream);
    return must_have(text);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}

void extend_text(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *more = vformat_text(format, arguments);
    va_end(arguments);
    size_t length = strlen(*text), added = strlen(more) + 1;
    *text = must_have(realloc(*text, length + added));
    memcpy(*text + length, more, added);
    free(more);
}

char *read_whole_file(const char *path, size_t *size) {
    struct stat status;
    FILE *file = path && !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    char *bytes = must_have(malloc((size_t)status.st_size + 1));
    *size = fread(bytes, 1, (size_t)status.st_size, file);
    bytes[*size] = '\0';
    fclose(file);
    return bytes;
}

char *base64_text(const void *bytes, size_t size) {
    char *text = must_have(malloc((size + 2) / 3 * 4 + 1));
    text[orr_base64(bytes, size, text)] = '\0';
    return text;
}

orr_files files_of(const char *path) {
    orr_files files;
    must_have(orr_files_open(path, &files) ? &files : NULL);
    return files;
}

bool save_text(const char *path, const char *text) {
    orr_output *output = orr_output_open(path);
    if (output) {
        fputs(text, orr_output_stream(output));
    }
    return output && orr_output_commit(output);
}

bool make_folders(const char *path) {
    char *part = format_text("%s/", path);
    bool made = true;
    for (char *slash = part; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = !mkdir(part, 0777) || errno == EEXIST;
        *slash = '/';
    }
    free(part);
    return made;
}

bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && !strcmp(text + length - ending_length, ending);
}

void print_plain(FILE *stream, const char *text) {
    for (; *text; text++) {
        fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

json_t *json_text(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (!value) {
        char *masked = format_text("%s", text);
        for (char *at = masked; *at; at++) {
            if ((unsigned char)*at >= 0x80) {
                *at = '?';
            }
        }
        value = json_string(masked);
        free(masked);
    }
    return must_have(value);
}

void print_json(json_t *value) {
    json_dumpf(must_have(value), stdout, 0);
    putchar('\n');
    json_decref(value);
}

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double seconds_now_for(void *context) {
    (void)context;
    return seconds_now();
}
