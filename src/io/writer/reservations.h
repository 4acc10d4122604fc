// The one place that knows every file that a run reads or writes, and keeps any from being written over.
// Files are told apart by what they are, not by how their paths are spelt.
#pragma once

#include "orrery/common.h"

// A file that is to be written, or a family of numbered ones.
typedef struct Reservation {
    const char *path;
    const void *owner;           // whose reservations never clash with each other
    bool is_checkpoint;          // so it may replace the one that the run resumed
    const char *numbered_ending; // if set, the files are PATH-000123 with this ending in place of the path's
    uint64_t first_frame;        // the least of their numbers
} Reservation;

// Call these within sim_enter. Each returns false after reporting why the file must not be written.

// Refuses a link that lies in the simulation's folder and leads out of it, as a stranger might plant.
bool reservations_allow_link(orr_sim *sim, const char *path);
// Refuses such a link, and any file that the run reads or that another owner has reserved.
bool reservations_allow(orr_sim *sim, const Reservation *reservation);
// Checks as reservations_allow does, and then keeps other owners from the file.
bool reservations_add(orr_sim *sim, const Reservation *reservation);

// Gives up all of an owner's files. It cannot fail, and does not allocate.
void reservations_drop(orr_sim *sim, const void *owner);
