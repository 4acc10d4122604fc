/* The part of the API that uses the disk and waits for the GPU. A browser build has none of it. */
#ifndef ORRERY_FILES_H
#define ORRERY_FILES_H

#include "sim.h"

/* orr_sim_load from a folder or a schema file; `desc->files` is ignored. */
ORR_API orr_sim *orr_sim_open(const char *path, const orr_sim_desc *desc);

/* Runs so many frames of the default length, and waits for their results. */
ORR_API orr_status orr_sim_run(orr_sim *sim, uint64_t frames);

/* Each replaces the file only once the new one is whole. */
ORR_API orr_status orr_sim_save_png(orr_sim *sim, size_t canvas, const char *path);
ORR_API orr_status orr_sim_save_npy(orr_sim *sim, const char *resource, const char *path);

#endif
