// Simulations written inside a test, run through the public API on the tests' device.
#pragma once

#include "orrery/orrery.h"

// File names and their texts, in pairs. They must outlive the simulation.
#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Makes a call again until it no longer answers ORR_WAITING, leaving its answer in `status`.
#define AWAIT(status, call)                                                                                  \
    while (((status) = (call)) == ORR_WAITING) {                                                             \
        orr_gpu_wait(test_gpu());                                                                            \
    }

orr_sim *test_sim_load(const char *const *files, const orr_sim_desc *desc);
orr_status test_sim_try_start(orr_sim *sim, const orr_start_desc *desc);
orr_status test_sim_try_frames(orr_sim *sim, int frames, double seconds);

// These fail the test, showing the simulation's messages, if it fails.
orr_sim *test_sim_start(const char *const *files, const orr_sim_desc *desc);
void test_sim_frames(orr_sim *sim, int frames);
double test_sim_get(orr_sim *sim, const char *name);
// A whole resource or picture, which must have exactly this size.
void test_sim_download(orr_sim *sim, const orr_download_desc *desc, void *bytes, size_t size);

// Takes all unread messages, as they are formatted. Valid until the next call.
const char *test_sim_messages(orr_sim *sim);
