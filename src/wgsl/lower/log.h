// The log that `print` and `assert` append to, and the host reads.
//
// It starts with how many words asserts and prints have each claimed, and how many records did not fit.
// Each kind has a region of its own. A record is its site's number from 1, the invocation, then the values.
#pragma once

#include "wgsl/tree/module.h"

// library/log.wgsl has the first three too.
enum {
    LOG_ASSERTS_CLAIMED,
    LOG_PRINTS_CLAIMED,
    LOG_DROPPED,
    LOG_ASSERTS_START,
    LOG_PRINTS_START = 1024,
    LOG_WORDS = WGSL_LOG_BYTES / 4,
    LOG_HEAD_WORDS = 4
};

static inline unsigned wgsl_log_words(const WgslType *type) {
    return (unsigned)wgsl_width(type) * (wgsl_holds(type, WGSL_F64) ? 2 : 1);
}

static inline unsigned wgsl_record_words(const LogSite *site) {
    unsigned words = LOG_HEAD_WORDS;
    for (size_t i = 0; i < site->values.count; i++) {
        words += wgsl_log_words(site->values.items[i]);
    }
    return words;
}
