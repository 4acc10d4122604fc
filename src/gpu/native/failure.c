// Catches the errors that wgpu raises.
#include "gpu/native/native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// wgpu reports an error at once, on the thread that caused it. Its error scopes are shared by all threads.
static _Thread_local Failure *catcher;
static _Thread_local const char *shader_code;

bool refuse(Failure *failure, const char *format, ...) {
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

void catch_in_shader(const char *code) {
    shader_code = code;
}

bool catch_end(void) {
    bool well = !has_failed(catcher);
    catcher = NULL;
    shader_code = NULL;
    return well;
}

void catch_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView text, void *gpu, void *unused) {
    (void)device, (void)unused;
    if (!catcher || has_failed(catcher)) {
        return;
    }
    char *report = type == WGPUErrorType_OutOfMemory ? NULL : strndup(text.data, text.length);
    if (report) {
        report_read(catcher, report, shader_code);
        free(report);
    }
    refuse(catcher, "the GPU is out of memory");
    // The callback for a lost device may come much later.
    if (!strcmp(catcher->message, "parent device is lost")) {
        ((Gpu *)gpu)->lost = true;
    }
}
