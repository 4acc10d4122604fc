#include "batch/watchdog.h"

#include "session.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

const Option option_patience = {"--patience", "SECONDS", &type_duration,
                                "Give up when the device finishes nothing for so long (default 300)", false};

// Ticks are counted, rather than a clock read, so that time spent suspended does not count.
enum { TICKS_A_SECOND = 4, TICKS_BEFORE_NOTE = 15 * TICKS_A_SECOND };

static struct {
    double patience;
    bool as_json;
    atomic_int waits;  // one within another
    atomic_long ticks; // of the present wait
} watch;

static _Noreturn void give_up(void) {
    Session session = {0};
    char *text = format_text("the device has finished nothing for %g s, so a shader seems never to end",
                             watch.patience);
    session_report(&session,
                   &(orr_message){.text = text,
                                  .mend = "check the conditions of its loops; if it is merely slow, "
                                          "raise --patience"});
    if (watch.as_json) {
        print_json(session_json(&session, false));
    }
    fflush(stdout);
    // The driver's own clean-up would wait for that shader.
    _Exit(EXIT_FAILED);
}

static void *keep_watch(void *unused) {
    (void)unused;
    for (bool noted = false;;) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / TICKS_A_SECOND}, NULL);
        long ticks = watch.waits ? watch.ticks++ : 0;
        if ((double)ticks >= watch.patience * TICKS_A_SECOND) {
            give_up();
        }
        if (ticks == TICKS_BEFORE_NOTE && !noted) {
            fputs("\nnote: still waiting for the device; a shader is very slow, or never ends\n", stderr);
            noted = true;
        }
    }
    return NULL;
}

void watchdog_start(const Arguments *arguments) {
    const Value *patience = argument(arguments, &option_patience);
    watch.patience = patience ? patience->number : 300;
    watch.as_json = argument(arguments, &option_json);
    pthread_t thread;
    if (!pthread_create(&thread, NULL, keep_watch, NULL)) {
        pthread_detach(thread);
    }
}

void watchdog_enter(void) {
    watch.ticks = 0;
    watch.waits++;
}

void watchdog_leave(void) {
    watch.waits--;
}

void watchdog_note_wait(void *unused, bool begins) {
    (void)unused;
    begins ? watchdog_enter() : watchdog_leave();
}
