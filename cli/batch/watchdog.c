#include "batch/watchdog.h"

#include "session.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

const Option option_patience = {"--patience", "SECONDS", &type_duration,
                                "Give up when the device finishes nothing for so long (default 300)", false};

// Ticks are counted, rather than a clock read, so that time spent suspended does not count.
enum { TICKS_A_SECOND = 4, TICKS_BEFORE_NOTE = 15 * TICKS_A_SECOND, GIVEN_UP = -1 };

static struct {
    double patience;
    bool as_json;
    atomic_int waits;  // one within another
    atomic_long ticks; // of the present wait
    atomic_bool is_in_driver;
    orr_gpu *gpu;
    orr_recorder *_Atomic recorder;
} watch;

// The waiting thread keeps off the simulation only while it is in the driver.
static void save_finished_frames(void) {
    if (watch.recorder && watch.is_in_driver) {
        orr_gpu_abandon(watch.gpu);
        orr_recorder_salvage(watch.recorder);
        orr_recorder_destroy(watch.recorder);
    }
}

static _Noreturn void give_up(void) {
    Session session = {0};
    char *text = format_text("the device has finished nothing for %g s, so a shader seems never to end",
                             watch.patience);
    session_report(&session,
                   &(orr_message){.text = text,
                                  .mend = "check the conditions of its loops; if it is merely slow, "
                                          "raise --patience"});
    save_finished_frames();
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
        long ticks = watch.waits ? watch.ticks++ : 0, counted = ticks + 1;
        if ((double)ticks >= watch.patience * TICKS_A_SECOND &&
            atomic_compare_exchange_strong(&watch.ticks, &counted, GIVEN_UP)) {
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

void watchdog_protect(orr_gpu *gpu, orr_recorder *recorder) {
    watch.gpu = gpu;
    watch.recorder = recorder;
}

// A shader that was merely slow may end after all, but by then the watchdog has taken the simulation over.
static void count_afresh(void) {
    for (long ticks = watch.ticks;
         ticks == GIVEN_UP || !atomic_compare_exchange_weak(&watch.ticks, &ticks, 0);) {
        if (ticks == GIVEN_UP) {
            pause();
        }
    }
}

void watchdog_enter(void) {
    count_afresh();
    watch.waits++;
}

void watchdog_leave(void) {
    count_afresh();
    watch.waits--;
}

void watchdog_note_wait(void *unused, bool begins) {
    (void)unused;
    begins ? watchdog_enter() : watchdog_leave();
    watch.is_in_driver = begins;
}
