/* Results into files while a simulation runs, and checkpoints. These calls use the disk and wait for the GPU.
 * docs/data.md says what each format holds. */
#ifndef ORRERY_RECORD_H
#define ORRERY_RECORD_H

#include "common.h"

typedef enum orr_format {
    ORR_FORMAT_NPY,        /* a resource */
    ORR_FORMAT_PNG,        /* a canvas */
    ORR_FORMAT_VTK,        /* a resource, as a .pvd series or as one .vti or .vtu file */
    ORR_FORMAT_VIDEO,      /* a canvas, as .mp4 or .gif, through the program ffmpeg */
    ORR_FORMAT_SERIES,     /* every readback, as rows of CSV */
    ORR_FORMAT_CHECKPOINT, /* everything */
} orr_format;

typedef struct orr_recording {
    orr_format format;
    const char *path;
    const char *resource;
    size_t canvas;
    /* After every so many frames, counted as orr_stats.all_frames is. PNG and .npy files are then numbered.
     * 0 is every frame for a video or series, else only at the end. */
    uint64_t every;
    double fps; /* of a video; 0 for 60, or 25 for a GIF */
} orr_recording;

/* Writes on threads of its own while the simulation goes on. Destroy it before its simulation. */
typedef struct orr_recorder orr_recorder;

/* For a started simulation. Returns NULL only when out of memory. */
ORR_API orr_recorder *orr_recorder_create(orr_sim *sim);
/* Refuses a file that cannot be written, that the simulation reads, or that another recording writes. In a
 * simulation that has run or been resumed, a series continues the run's own file, and refuses another's. */
ORR_API orr_status orr_recorder_add(orr_recorder *recorder, const orr_recording *recording);
/* Call it after each frame. It waits only while the writers are far behind, and for a checkpoint to leave the
 * GPU. A recording that fails is reported once and dropped; the others and the simulation can go on. */
ORR_API orr_status orr_recorder_frame(orr_recorder *recorder);
/* Records the last frame and waits until every file is whole. Of a run that was `cut_short` it adds only a
 * checkpoint, and of a failed simulation nothing. */
ORR_API orr_status orr_recorder_finish(orr_recorder *recorder, bool cut_short);
/* After orr_gpu_abandon: writes the frames that the device had finished, and closes the files. */
ORR_API void orr_recorder_salvage(orr_recorder *recorder);
/* Abandons the files that are not yet whole. */
ORR_API void orr_recorder_destroy(orr_recorder *recorder);

/* One recording of the simulation as it stands. */
ORR_API orr_status orr_sim_save(orr_sim *sim, const orr_recording *recording);

#endif
