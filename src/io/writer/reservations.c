#include "io/writer/reservations.h"

#include "engine/sim/sim.h"
#include "io/disk/data_file.h"
#include "io/disk/output.h"
#include "io/disk/paths.h"
#include "io/writer/provenance.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LEAST_DIGITS = 6 };

// A reservation, or a file that is read, as it stands on the disk.
typedef struct Held {
    Reservation reservation;
    Place place; // of numbered files, with the name up to the number
    bool exists;
    struct stat status;
} Held;

typedef struct Reservations {
    Arena arena;
    LIST(Held) held;
} Reservations;

static Held locate(Arena *arena, const Reservation *reservation) {
    Held held = {.reservation = *reservation};
    if (reservation->numbered_ending) {
        int stem = (int)(strlen(reservation->path) - strlen(path_ending(reservation->path)));
        held.place = path_own_place(arena, arena_format(arena, "%.*s-", stem, reservation->path));
    } else {
        held.place = path_place(arena, reservation->path);
        held.exists = !stat(reservation->path, &held.status);
    }
    return held;
}

static bool is_among(const Held *numbered, const char *name) {
    size_t stem = strlen(numbered->place.name);
    if (strncmp(name, numbered->place.name, stem) != 0) {
        return false;
    }
    size_t digits = strspn(name + stem, "0123456789");
    return digits >= LEAST_DIGITS && !strcmp(name + stem + digits, numbered->reservation.numbered_ending) &&
           strtoull(name + stem, NULL, 10) > numbered->reservation.first_frame;
}

static bool overlap(const Held *a, const Held *b) {
    if (a->exists && b->exists && a->status.st_dev == b->status.st_dev &&
        a->status.st_ino == b->status.st_ino) {
        return true;
    }
    if (!a->place.name || !b->place.name || a->place.device != b->place.device ||
        a->place.folder != b->place.folder) {
        return false;
    }
    const char *a_ending = a->reservation.numbered_ending, *b_ending = b->reservation.numbered_ending;
    if (!a_ending != !b_ending) {
        return a_ending ? is_among(a, b->place.name) : is_among(b, a->place.name);
    }
    return !strcmp(a->place.name, b->place.name) && (!a_ending || !strcmp(a_ending, b_ending));
}

// `descriptor` is that of the file if it is open, else -1. `role` completes "it is ...".
static bool spares(orr_sim *sim, const Held *output, const char *path, int descriptor, const char *role) {
    // A file that is not there yet is nobody's input.
    if (!output->exists && !output->reservation.numbered_ending) {
        return true;
    }
    Held input = locate(&sim->core.scratch, &(Reservation){.path = path});
    input.exists = descriptor < 0 ? input.exists : !fstat(descriptor, &input.status);
    if (!input.exists || !overlap(output, &input)) {
        return true;
    }
    diag_error(sim_diags(sim), (Span){0}, "cannot write `%s`: that would replace `%s`, %s",
               output->reservation.path, path, role);
    diag_mend(sim_diags(sim), "give the output another name");
    return false;
}

static bool spares_inputs(orr_sim *sim, const Held *output) {
    const char *resumed = provenance_of(sim)->path;
    bool spared = !resumed || output->reservation.is_checkpoint ||
                  spares(sim, output, resumed, -1, "the checkpoint that this run resumes");
    for (size_t i = 0; spared && i < sim->sources.read.count; i++) {
        spared =
            spares(sim, output, sim->sources.read.items[i].source->path, -1, "a source of the simulation");
    }
    for (size_t i = 0; spared && sim->compute.resources && i < sim->schema->resources.count; i++) {
        const Resource *resource = &sim->compute.resources[i];
        int descriptor = data_file_descriptor(&resource->input.file);
        const char *data = resource->schema->data;
        if (data || descriptor >= 0) {
            const char *role =
                arena_format(&sim->core.scratch, "from which `%s` starts", resource->schema->name);
            spared = (!data || spares(sim, output, sources_path(&sim->sources, data), -1, role)) &&
                     (descriptor < 0 || spares(sim, output, resource->input.path, descriptor, role));
        }
    }
    return spared;
}

static bool spares_outputs(orr_sim *sim, const Held *output) {
    for (size_t i = 0; sim->reservations && i < sim->reservations->held.count; i++) {
        Held *other = &sim->reservations->held.items[i];
        if (other->reservation.owner == output->reservation.owner) {
            continue;
        }
        // Each write makes a new file under the old name.
        other->exists = output->exists && !other->reservation.numbered_ending &&
                        !stat(other->reservation.path, &other->status);
        if (overlap(output, other)) {
            const char *path =
                output->reservation.numbered_ending ? other->reservation.path : output->reservation.path;
            diag_error(sim_diags(sim), (Span){0}, "two outputs would both be written to `%s`%s", path,
                       output->reservation.numbered_ending && other->reservation.numbered_ending
                           ? ", with its numbers"
                           : "");
            diag_mend(sim_diags(sim), "give one of them another name");
            return false;
        }
    }
    return true;
}

static bool is_planted_link(const char *folder, const char *path) {
    char root[PATH_MAX], copy[PATH_MAX], place[PATH_MAX];
    struct stat status;
    if (lstat(path, &status) || !S_ISLNK(status.st_mode) || !realpath(folder, root)) {
        return false;
    }
    snprintf(copy, sizeof copy, "%s", path);
    bool lies_within =
        realpath(dirname(copy), place) && (!strcmp(root, place) || path_is_within(root, place));
    return lies_within && !(realpath(path, place) && path_is_within(root, place));
}

bool reservations_allow_link(orr_sim *sim, const char *path) {
    if (!is_planted_link(sim->sources.files.folder, path)) {
        return true;
    }
    diag_error(sim_diags(sim), (Span){0},
               "cannot write `%s`: it is a link that leads out of the simulation's folder", path);
    diag_mend(sim_diags(sim), "remove the link, or name the place that it leads to");
    return false;
}

bool reservations_allow(orr_sim *sim, const Reservation *reservation) {
    if (!reservations_allow_link(sim, reservation->path)) {
        return false;
    }
    // A pipe or a device keeps nothing that could be lost. Standard output may be a file, though.
    Held output = locate(&sim->core.scratch, reservation);
    return (output.exists && !S_ISREG(output.status.st_mode)) ||
           (spares_inputs(sim, &output) && spares_outputs(sim, &output));
}

bool reservations_add(orr_sim *sim, const Reservation *reservation) {
    if (!reservations_allow(sim, reservation)) {
        return false;
    }
    if (!sim->reservations) {
        sim->reservations = ARENA_NEW(&sim->core.arena, Reservations);
        sim->reservations->arena.heap = &sim->core.heap;
    }
    Arena *arena = &sim->reservations->arena;
    Reservation kept = *reservation;
    kept.path = arena_string(arena, reservation->path);
    LIST_ADD(arena, sim->reservations->held, locate(arena, &kept));
    return true;
}

void reservations_drop(orr_sim *sim, const void *owner) {
    Reservations *reservations = sim->reservations;
    for (size_t i = reservations ? reservations->held.count : 0; i-- > 0;) {
        if (reservations->held.items[i].reservation.owner == owner) {
            reservations->held.items[i] = reservations->held.items[--reservations->held.count];
        }
    }
    if (reservations && !reservations->held.count) {
        arena_release(&reservations->arena);
        *reservations = (Reservations){.arena = reservations->arena};
    }
}

static orr_status check_output(orr_sim *sim, void *path) {
    return status_of(reservations_allow(sim, &(Reservation){.path = path}));
}

orr_status orr_sim_check_output(orr_sim *sim, const char *path) {
    return sim_enter(sim, check_output, (void *)path);
}
