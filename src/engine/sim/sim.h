// A simulation: the parts of the engine, each of which has its own header.
#pragma once

#include "engine/compute/batch.h"
#include "engine/compute/copy_kernels.h"
#include "engine/compute/resources.h"
#include "engine/compute/shaders.h"
#include "engine/compute/upload.h"
#include "engine/core/messages.h"
#include "engine/core/sources.h"
#include "engine/parameters/parameters.h"
#include "engine/parameters/usage.h"
#include "engine/script/clock.h"
#include "engine/script/events.h"
#include "engine/script/script.h"
#include "engine/sim/host.h"
#include "engine/sim/screen.h"
#include "engine/view/view.h"
#include "gpu/owner.h"

typedef enum Stage { STAGE_LOADING, STAGE_LOADED, STAGE_STARTING, STAGE_CHECKED, STAGE_RUNNING } Stage;

struct orr_sim {
    Heap heap;
    Arena arena;
    // What one call returned may be an argument of the next, so scratch memory lasts for two.
    Arena scratch, older_scratch;
    unsigned entry_depth;
    Messages messages;
    Stage stage;
    bool failed;

    orr_sim_desc loaded_with; // a copy, without the files
    Screen launch;            // the preset and settings of `loaded_with`, without its constants
    const orr_sim *twin;      // whose translated shaders it shares, or NULL
    Sources sources;
    const Source *source;
    LangVm *vm;
    const Schema *schema;
    Text first_state;          // of the machine, for restarts
    const char *set_constants; // "A=1, B=2", in the schema's order

    // Beside the schema's lists.
    Resource *resources;
    Shader *shaders;
    View *views;
    Choice *choices;
    Effects effects;

    Gpu *gpu;
    orr_sim *earlier; // that it is to replace, while it starts
    GpuOwner owner;
    GpuCache painters_cache;
    Arena group_arena; // and the owner of the shaders' bind groups, which can all be made again
    GpuOwner group_owner;
    Batch batch;
    InputFeed input_feed;
    Mover mover;
    struct IndirectFolder *indirect_folder;
    struct orr_download *downloads;
    LIST(Resource *) uniforms;
    LIST(Resource *) readbacks;
    LIST(Shader *) logging_shaders;
    bool kernels_use_camera;

    Clock clock;
    Events events;
    Script script;
    WgslBuiltins builtins;
    struct Profiler *profiler; // or NULL
    uint64_t dispatches, frames_in_all;
    double frame_seconds;
    struct Series *series;             // or NULL
    struct Scanner *scanner;           // or NULL
    struct Reservations *reservations; // of the files that it writes, or NULL
    struct Provenance *provenance;     // or NULL
    struct Stopwatch *stopwatch;       // of the live run that shows it, or NULL
    struct Tape *tape;                 // likewise
};

// orr_sim_load from the same texts as `twin`, which must outlive it. Translates only if the schemas may
// differ.
orr_sim *sim_load_beside(const orr_sim_desc *desc, const orr_sim *twin);

// Marks the simulation as failed, after its error has been reported. Returns ORR_FAILED.
orr_status sim_fail(orr_sim *sim);
// Releases all that it has on the device, and so ends its run.
void sim_leave_device(orr_sim *sim);
// sim_enter for calls that need a loaded schema, and for those that need a started simulation.
orr_status sim_enter_loaded(orr_sim *sim, orr_status (*body)(orr_sim *sim, void *context), void *context);
orr_status sim_enter_running(orr_sim *sim, orr_status (*body)(orr_sim *sim, void *context), void *context);

static inline orr_status status_of(bool succeeded) {
    return succeeded ? ORR_OK : ORR_FAILED;
}
