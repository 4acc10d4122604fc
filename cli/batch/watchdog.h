// Ends the program when a shader never does. No driver can cancel one, and not all of them time out.
#pragma once

#include "arguments.h"

extern const Option option_patience;

// Starts watching, until the program ends. Call it once.
void watchdog_start(const Arguments *arguments);
// Names the recorder whose finished frames are to be saved before the program is ended; NULL for none.
void watchdog_protect(orr_gpu *gpu, orr_recorder *recorder);
// Brackets each call that may wait for the device.
void watchdog_enter(void);
void watchdog_leave(void);
// An orr_gpu_desc.on_wait, for calls that may just as well be waiting for a disk or a pipe.
void watchdog_note_wait(void *unused, bool begins);

// Makes a call until it no longer answers ORR_WAITING, and leaves its answer in `status`.
#define AWAIT(status, session, call)                                                                         \
    do {                                                                                                     \
        watchdog_enter();                                                                                    \
        if (((status) = (call)) == ORR_WAITING) {                                                            \
            orr_gpu_wait((session)->gpu);                                                                    \
        }                                                                                                    \
        watchdog_leave();                                                                                    \
    } while ((status) == ORR_WAITING)
