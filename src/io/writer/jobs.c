#include "io/writer/jobs.h"

#include "engine/results/download.h"
#include "engine/sim/host.h"
#include "io/disk/output.h"

#include <errno.h>
#include <signal.h>

// Host memory that downloads may hold before another must wait.
enum { STAGING_BUDGET = 96 << 20 };

static Job *job_number(Jobs *jobs, uint64_t number) {
    return &jobs->ring[number % MAX_JOBS];
}

static void set_flag(Jobs *jobs, bool *flag, bool value) {
    pthread_mutex_lock(&jobs->lock);
    *flag = value;
    pthread_cond_broadcast(&jobs->changed);
    pthread_mutex_unlock(&jobs->lock);
}

// A piece of size 0 ends each source.
static bool next_piece(Job *job) {
    Jobs *jobs = job->jobs;
    set_flag(jobs, &job->wants_piece, true);
    pthread_mutex_lock(&jobs->lock);
    while (job->wants_piece && !job->is_starved) {
        pthread_cond_wait(&jobs->changed, &jobs->lock);
    }
    bool has_come = !job->is_starved;
    job->wants_piece = false;
    pthread_mutex_unlock(&jobs->lock);
    return has_come;
}

const uint8_t *job_at(Job *job, uint64_t offset) {
    while (offset >= job->end) {
        if (!next_piece(job) || job->start == job->end) {
            return NULL;
        }
    }
    return job->piece + (offset - job->start);
}

bool job_write_source(Job *job, FILE *file) {
    while (next_piece(job)) {
        if (job->start == job->end) {
            return true;
        }
        if (!fwrite(job->piece, job->end - job->start, 1, file)) {
            return false;
        }
    }
    return false;
}

static bool write_file(Job *job) {
    orr_output *output = orr_output_open(job->path);
    if (output && !job->encode(job, orr_output_stream(output))) {
        orr_output_abandon(output);
        return false;
    }
    if (output && job->added_ending) {
        output_divert(output, job->added_ending);
    }
    return output && orr_output_commit(output);
}

static void *work(void *context) {
    Job *job = context;
    errno = 0;
    bool written = job->stream ? job->encode(job, job->stream) : write_file(job);
    if (written) {
        job->error = 0;
    } else if (errno) {
        job->error = errno;
    } else {
        job->error = EIO;
    }
    set_flag(job->jobs, &job->is_done, true);
    return NULL;
}

// With every signal blocked, a closed pipe or a file size limit is an error from `write`, whatever the host
// does.
static void start_thread(Job *job) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int error = pthread_create(&job->thread, NULL, work, job);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    job->has_thread = !error;
    if (error) {
        job->error = error;
        job->is_done = true;
    }
}

static bool open_source(Job *job) {
    orr_download_desc desc = job->sources.items[job->sources_begun++];
    job->download = orr_download_begin(job->jobs->sim, &desc);
    job->end = 0;
    return job->download;
}

// For a writer that is waiting. Returns false if the piece has yet to arrive.
static bool supply(Job *job) {
    const void *bytes = NULL;
    size_t size = 0;
    orr_status status = job->download || (job->sources_begun < job->sources.count && open_source(job))
                            ? orr_download_next(job->download, &bytes, &size)
                            : ORR_FAILED;
    if (status == ORR_WAITING) {
        return false;
    }
    job->piece = bytes;
    uint64_t offset = job->start = job->end;
    job->end += size;
    set_flag(job->jobs, status == ORR_OK ? &job->wants_piece : &job->is_starved, status != ORR_OK);
    if (!size) {
        orr_download_end(job->download);
        job->download = NULL;
    } else if (job->inspect) {
        job->inspect(job, job->sources_begun - 1, offset, bytes, size);
    }
    return true;
}

static bool has_turn(Jobs *jobs, uint64_t number) {
    const FILE *stream = job_number(jobs, number)->stream;
    for (uint64_t earlier = jobs->retired; stream && earlier < number; earlier++) {
        if (job_number(jobs, earlier)->stream == stream) {
            return false;
        }
    }
    return true;
}

static void end_job(Job *job) {
    if (job->has_thread) {
        pthread_join(job->thread, NULL);
    }
    orr_download_end(job->download);
    job->download = NULL;
}

// Under the lock: a bit for each job that waits for this thread, and whether the oldest has ended.
static unsigned find_needs(Jobs *jobs, bool *can_retire) {
    unsigned needs = 0;
    for (uint64_t number = jobs->retired; number < jobs->begun; number++) {
        const Job *job = job_number(jobs, number);
        needs |= (unsigned)(job->wants_piece && !job->is_starved) << number % MAX_JOBS;
    }
    *can_retire = job_number(jobs, jobs->retired)->is_done;
    return needs;
}

static void tend(Jobs *jobs, bool waits) {
    for (uint64_t number = jobs->retired; number < jobs->begun; number++) {
        Job *job = job_number(jobs, number);
        if (!job->has_thread && !job->is_done && has_turn(jobs, number)) {
            start_thread(job);
        }
    }
    unsigned needs;
    bool can_retire;
    pthread_mutex_lock(&jobs->lock);
    while (!(needs = find_needs(jobs, &can_retire)) && !can_retire && waits) {
        pthread_cond_wait(&jobs->changed, &jobs->lock);
    }
    pthread_mutex_unlock(&jobs->lock);
    bool has_moved = can_retire;
    for (size_t i = 0; i < MAX_JOBS; i++) {
        has_moved |= (needs >> i & 1) && supply(&jobs->ring[i]);
    }
    if (can_retire) {
        Job *job = job_number(jobs, jobs->retired++);
        end_job(job);
        jobs->retire(job);
        arena_release(&job->arena);
    }
    if (waits && !has_moved) {
        orr_gpu_wait(sim_gpu(jobs->sim));
    }
}

void jobs_tend(Jobs *jobs) {
    if (jobs->retired < jobs->begun) {
        tend(jobs, false);
    }
}

void jobs_drain(Jobs *jobs) {
    while (jobs->retired < jobs->begun) {
        tend(jobs, true);
    }
}

static bool has_room(Jobs *jobs) {
    uint64_t staged = 0;
    for (uint64_t number = jobs->retired; number < jobs->begun; number++) {
        staged += job_number(jobs, number)->staged_bytes;
    }
    return jobs->begun - jobs->retired < MAX_JOBS && staged < STAGING_BUDGET;
}

Job *jobs_reserve(Jobs *jobs) {
    while (!has_room(jobs)) {
        tend(jobs, true);
    }
    Job *job = job_number(jobs, jobs->begun);
    *job = (Job){.arena = {.heap = sim_heap(jobs->sim)}, .jobs = jobs};
    return job;
}

void jobs_begin(Jobs *jobs) {
    uint64_t number = jobs->begun;
    Job *job = job_number(jobs, number);
    bool is_detached = false;
    if (job->sources.count == 1) {
        job->is_starved = !open_source(job);
        is_detached = !job->download || orr_download_is_snapshot(job->download);
        job->staged_bytes = job->download ? download_cost(job->download) : 0;
    }
    jobs->begun++;
    tend(jobs, false);
    while (!is_detached && jobs->retired <= number &&
           (job->download || job->sources_begun < job->sources.count)) {
        tend(jobs, true);
    }
}

void jobs_create(Jobs *jobs) {
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->changed, NULL);
}

void jobs_destroy(Jobs *jobs) {
    for (; jobs->retired < jobs->begun; jobs->retired++) {
        Job *job = job_number(jobs, jobs->retired);
        set_flag(jobs, &job->is_starved, true);
        end_job(job);
        arena_release(&job->arena);
    }
    pthread_cond_destroy(&jobs->changed);
    pthread_mutex_destroy(&jobs->lock);
}
