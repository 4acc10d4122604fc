// A track is one recording of a recorder, such as a video or a series of dumps. A Format is what its kind of
// file must do for it.
#pragma once

#include "engine/sim/host.h"
#include "io/disk/output.h"
#include "io/disk/paths.h"
#include "io/writer/jobs.h"

#include <errno.h>
#include <string.h>

typedef struct Track Track;

// Added to the name of a checkpoint whose state is not finite.
#define BLOWN_UP_ENDING ".nan"

// Each hook is optional, runs within sim_enter, and returns false after reporting why.
typedef struct Format {
    bool is_continuous; // it takes every frame unless told otherwise
    bool is_picture;
    bool (*open)(Track *track);
    // Describes the file for the present frame.
    bool (*plan)(Track *track, Job *job);
    // Once such a job has succeeded, or else failed.
    bool (*written)(Track *track, const Job *job);
    bool (*explain)(Track *track, const Job *job);
    // In place of `plan`, for a format without jobs.
    bool (*take)(Track *track);
    // Brings the file up to the present frame.
    bool (*flush)(Track *track);
    bool (*close)(Track *track);
    // Frees what `close` has not. It cannot fail, and may not allocate.
    void (*release)(Track *track);
} Format;

struct Track {
    orr_sim *sim;
    Arena *arena; // the recorder's
    const Format *format;
    orr_recording desc;
    const SchemaResource *resource;
    uint64_t first_frame, last_frame; // where it began, and the latest that it took
    bool has_taken, has_warned, has_failed;
    bool is_starved; // it failed only for want of its contents, so what it has so far can be closed
    bool is_ending;  // no frame follows
    void *state;

    // Its `open` says which files it will write.
    const char *numbered_ending; // of its numbered files; NULL if it has none
    bool is_numbered_only;       // it never writes the path itself
    bool needs_sidecar;          // its format has no room for the run's origin
    const char *sidecar_descr;   // a NumPy `descr` that is too long for its file's header, or NULL
};

extern const Format format_npy, format_png, format_vtk, format_video, format_series, format_checkpoint;

// For a format with a file for each frame taken: they are numbered if there is an interval.
void track_number_files(Track *track);
// The track's path with the present frame's number, in the arena. It ends in `ending`, or in its own if that
// is NULL.
const char *track_numbered_path(const Track *track, Arena *arena, const char *ending);
// Reports that `path` cannot be written, for the reason in errno. Returns false.
bool track_cannot_write(const Track *track, const char *path);
// Sets `resource` to the storage buffer or texture that the recording names. False after reporting that there
// is none.
bool track_find_resource(Track *track);
// False after reporting that the simulation has no canvas of the recording's number.
bool track_find_canvas(Track *track);
// Has the job download the track's resource or, if it has none, its canvas.
void track_add_source(const Track *track, Job *job);
