// Turns the reports that wgpu writes for Rust programmers into a cause and a place.
#include "gpu/native/native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// wgpu reports an error at once, on the thread that caused it. Its error scopes are shared by all threads.
static _Thread_local Failure *catcher;

bool fail(Failure *failure, const char *format, ...) {
    if (!has_failed(failure)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(failure->message, sizeof failure->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

void catch_begin(Failure *failure) {
    catcher = failure;
}

bool catch_end(void) {
    bool well = !has_failed(catcher);
    catcher = NULL;
    return well;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void add_cause(Failure *failure, const char *cause) {
    if (!strstr(failure->message, cause)) {
        size_t length = strlen(failure->message);
        snprintf(failure->message + length, sizeof failure->message - length, "%s%s", length ? ": " : "",
                 cause);
    }
}

static void read_report(Failure *failure, char *report) {
    char *rest = NULL;
    for (char *line = strtok_r(report, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        line += strspn(line, " ");
        if (starts_with(line, "┌─")) {
            char *column = strrchr(line, ':');
            *column = 0;
            failure->column = (uint32_t)strtoul(column + 1, NULL, 10);
            failure->line = (uint32_t)strtoul(strrchr(line, ':') + 1, NULL, 10);
        } else if (starts_with(line, "Shader ") && strstr(line, " error: ")) {
            add_cause(failure, strstr(line, " error: ") + strlen(" error: "));
        } else if (!strstr(line, "│") && !starts_with(line, "·") && !starts_with(line, "In wgpu") &&
                   !starts_with(line, "Validation Error") && !starts_with(line, "Caused by")) {
            add_cause(failure, line + strspn(line, "= "));
        }
    }
}

void catch_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView text, void *unused1,
                 void *unused2) {
    (void)device, (void)unused1, (void)unused2;
    if (!catcher || has_failed(catcher)) {
        return;
    }
    char *report = type == WGPUErrorType_OutOfMemory ? NULL : strndup(text.data, text.length);
    if (report) {
        read_report(catcher, report);
        free(report);
    }
    fail(catcher, "the GPU is out of memory");
}
