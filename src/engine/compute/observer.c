#include "engine/compute/observer.h"

#include <stdlib.h>

void observers_add(Observers *observers, Observer observer) {
    // Not `assert`, which would put the build's path into the library.
    if (observers->count == MAX_OBSERVERS) {
        abort();
    }
    observers->items[observers->count++] = observer;
    observers->kinds |= observer.kinds;
}

orr_status observers_admit(const Observers *observers, orr_task_kind kind) {
    orr_status status = ORR_OK;
    for (size_t i = 0; i < observers->count && status == ORR_OK; i++) {
        const Observer *observer = &observers->items[i];
        if (observer->admit && observer->kinds & TASK_BIT(kind)) {
            status = observer->admit(observer->context);
        }
    }
    return status;
}

static void tell(const Observer *observer, void (*hook)(void *context, const Task *task), const Task *task) {
    if (hook && observer->kinds & TASK_BIT(task->kind)) {
        hook(observer->context, task);
    }
}

void observers_begin(const Observers *observers, const Task *task) {
    for (size_t i = 0; i < observers->count; i++) {
        tell(&observers->items[i], observers->items[i].begin, task);
    }
}

void observers_end(const Observers *observers, const Task *task) {
    for (size_t i = observers->count; i-- > 0;) {
        tell(&observers->items[i], observers->items[i].end, task);
    }
    for (size_t i = 0; i < observers->count; i++) {
        tell(&observers->items[i], observers->items[i].follow, task);
    }
}
