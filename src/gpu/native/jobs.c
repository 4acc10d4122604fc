#include "gpu/native/jobs.h"

#include <sched.h>
#include <string.h>
#include <time.h>

// Waking a thread takes longer than most jobs do, so an idle worker keeps watch for this long first.
enum { WATCH_MICROSECONDS = 300 };

uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void jobs_note_fault(Queue *queue, const Failure *failure) {
    if (has_failed(failure)) {
        refuse(&queue->fault, "%s", failure->message);
        queue->has_fault = true;
    }
}

void jobs_write(Queue *queue, Job *job) {
    Failure failure;
    failure.message[0] = 0;
    catch_begin(&failure);
    for (size_t at = 0; at < job->writes.size && !queue->gpu->lost;) {
        Write write;
        memcpy(&write, job->writes.bytes + at, sizeof write);
        wgpuQueueWriteBuffer(queue->raw, write.buffer, write.offset, job->writes.bytes + at + sizeof write,
                             write.size);
        at += sizeof write + write.size;
    }
    catch_end();
    jobs_note_fault(queue, &failure);
    job->writes.size = 0;
}

static void on_finished(WGPUQueueWorkDoneStatus status, void *context, void *count) {
    (void)status;
    ((Queue *)context)->finished += (uintptr_t)count;
}

typedef struct Submission {
    Queue *queue;
    WGPUCommandBuffer buffers[MAX_JOBS];
    size_t buffer_count;
    uintptr_t job_count;
    WGPUSubmissionIndex index;
} Submission;

static void call_submit(void *context) {
    Submission *submission = context;
    Queue *queue = submission->queue;
    submission->index = wgpuQueueSubmitForIndex(queue->raw, submission->buffer_count, submission->buffers);
    WGPUQueueWorkDoneCallbackInfo done = {.callback = on_finished, .userdata1 = queue};
    done.userdata2 = (void *)submission->job_count; // NOLINT(performance-no-int-to-ptr)
    wgpuQueueOnSubmittedWorkDone(queue->raw, done);
}

// Sends the next job, together with those after it that are ready and have no write in between.
static void send_next(Queue *queue) {
    Submission submission = {.queue = queue};
    uint64_t first = queue->sent;
    Job *job = &queue->jobs[first % MAX_JOBS];
    jobs_write(queue, job);
    do {
        job->encoded = false;
        jobs_note_fault(queue, &job->failure);
        if (job->commands) {
            submission.buffers[submission.buffer_count++] = job->commands;
        }
        job = &queue->jobs[(first + ++submission.job_count) % MAX_JOBS];
    } while (job->encoded && job->writes.size == 0);

    if (!queue->gpu->lost) {
        abort_guard_call(queue->gpu, call_submit, &submission);
    }
    for (size_t i = 0; i < submission.buffer_count; i++) {
        RELEASE(wgpuCommandBufferRelease, submission.buffers[i]);
    }
    for (uint64_t i = 0; i < submission.job_count; i++) {
        queue->jobs[(first + i) % MAX_JOBS].index = submission.index;
    }
    queue->sent = first + submission.job_count;
}

static bool can_send(Queue *queue) {
    return queue->jobs[queue->sent % MAX_JOBS].encoded;
}

static void run_job(Queue *queue, Encoder *encoder, uint64_t number) {
    Job *job = &queue->jobs[number % MAX_JOBS];
    job->failure.message[0] = 0;
    if (!job->commands) {
        job->commands = encode(encoder, (const uint32_t *)job->words.bytes,
                               job->words.size / sizeof(uint32_t), number + 1, &job->failure);
    }
    job->encoded = true;
    // Whoever is sending an earlier job looks for this one afterwards.
    while (can_send(queue)) {
        if (pthread_mutex_trylock(&queue->lock) == 0) {
            if (can_send(queue)) {
                send_next(queue);
            }
            pthread_mutex_unlock(&queue->lock);
        } else {
            sched_yield();
        }
    }
}

bool jobs_help(Queue *queue, Encoder *encoder) {
    uint64_t number = queue->claimed;
    if (number >= queue->submitted || !atomic_compare_exchange_strong(&queue->claimed, &number, number + 1)) {
        return false;
    }
    run_job(queue, encoder, number);
    return true;
}

Job *jobs_open(Queue *queue) {
    while (queue->submitted - queue->sent == MAX_JOBS) {
        if (!jobs_help(queue, &queue->encoder)) {
            sched_yield();
        }
    }
    return &queue->jobs[queue->submitted % MAX_JOBS];
}

void jobs_submit(Queue *queue) {
    // An idle device is better served at once than through another thread.
    if (queue->worker_count == 0 || queue->finished == queue->submitted) {
        queue->claimed++;
        run_job(queue, &queue->encoder, queue->submitted++);
        return;
    }
    queue->submitted++;
    if (queue->sleeping > 0 && queue->watching < queue->submitted - queue->claimed) {
        pthread_mutex_lock(&queue->sleep_lock);
        pthread_cond_signal(&queue->wake);
        pthread_mutex_unlock(&queue->sleep_lock);
    }
}

static bool is_idle(const Queue *queue) {
    return queue->claimed >= queue->submitted && !queue->closing;
}

static void await_job(Queue *queue) {
    queue->watching++;
    for (uint64_t start = microseconds(); is_idle(queue) && microseconds() - start < WATCH_MICROSECONDS;) {
        sched_yield();
    }
    queue->watching--;
    if (is_idle(queue)) {
        pthread_mutex_lock(&queue->sleep_lock);
        queue->sleeping++;
        if (is_idle(queue)) {
            pthread_cond_wait(&queue->wake, &queue->sleep_lock);
        }
        queue->sleeping--;
        pthread_mutex_unlock(&queue->sleep_lock);
    }
}

static void *work(void *context) {
    Worker *worker = context;
    while (!worker->queue->closing) {
        if (!jobs_help(worker->queue, &worker->encoder)) {
            await_job(worker->queue);
        }
    }
    return NULL;
}

void workers_start(Queue *queue, uint32_t count) {
    for (; queue->worker_count < count && queue->worker_count < MAX_WORKERS; queue->worker_count++) {
        Worker *worker = &queue->workers[queue->worker_count];
        *worker = (Worker){.queue = queue, .encoder.gpu = queue->gpu};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
            break;
        }
    }
}

void workers_stop(Queue *queue) {
    pthread_mutex_lock(&queue->sleep_lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->wake);
    pthread_mutex_unlock(&queue->sleep_lock);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        pthread_join(queue->workers[i].thread, NULL);
        heap_release(&queue->workers[i].encoder.heap);
    }
}
