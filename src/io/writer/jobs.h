// Files being written from downloads, each on a thread of its own.
//
// Only the simulation's thread may touch the device, so a writer asks it for each piece and reads that piece
// where the device put it.
#pragma once

#include "base/arena.h"
#include "orrery/orrery.h"

#include <pthread.h>

enum { MAX_JOBS = 8 };

typedef struct Job Job;
typedef struct Jobs Jobs;

// Runs on the writer's thread, so it must not use the simulation or its heap. Returns false with errno set.
typedef bool Encoder(Job *job, FILE *file);

struct Job {
    // The format fills these in.
    Arena arena; // lasts as long as the job
    const char *path;
    FILE *stream; // if set, it is written in place of `path`, after the jobs before it
    Encoder *encode;
    void *plan;
    // Read one after another. The simulation goes on meanwhile only if there is one, and it is a snapshot.
    LIST(orr_download_desc) sources;
    // Optional. Sees each piece on the simulation's thread, which would otherwise be idle while it is
    // written.
    void (*inspect)(Job *job, size_t source, uint64_t offset, const uint8_t *piece, size_t size);
    const char *entry; // what a list of such files gains once this one is whole
    void *owner;
    const char *added_ending; // the encoder may set it, to leave `path` as it is and write beside it

    // The writer's view of the current source.
    const uint8_t *piece;
    uint64_t start, end; // where the piece lies

    Jobs *jobs;
    orr_download *download;
    size_t sources_begun;
    uint64_t staged_bytes;
    pthread_t thread;
    bool has_thread;
    bool wants_piece, is_starved, is_done; // under the lock
    int error;
};

// Fill in the first two and call jobs_create. `retire` sees each job once it has ended, in order.
struct Jobs {
    orr_sim *sim;
    void (*retire)(const Job *job);
    Job ring[MAX_JOBS];
    uint64_t begun, retired;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

void jobs_create(Jobs *jobs);
// Stops the writers, and abandons the files that are unfinished.
void jobs_destroy(Jobs *jobs);

// Call these within sim_enter.

// Returns a blank job to fill in, waiting until there is room for one.
Job *jobs_reserve(Jobs *jobs);
// Starts that job, and returns once the simulation may go on.
void jobs_begin(Jobs *jobs);
// Hands over the pieces that have arrived, without waiting.
void jobs_tend(Jobs *jobs);
// Waits until every job has ended and been retired.
void jobs_drain(Jobs *jobs);

// For encoders. Each waits, and returns false or NULL if the download has failed.

// Points at the byte at `offset` of the source, which may only move forward.
const uint8_t *job_at(Job *job, uint64_t offset);
// Writes the rest of the current source.
bool job_write_source(Job *job, FILE *file);
