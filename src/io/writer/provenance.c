#include "io/writer/provenance.h"

#include "engine/sim/sim.h"

Provenance *provenance_of(orr_sim *sim) {
    if (!sim->provenance) {
        sim->provenance = ARENA_NEW(&sim->core.arena, Provenance);
        sim->provenance->arena = &sim->core.arena;
        sim->provenance->first_seed = sim->provenance->given_seed = sim->definition.desc.seed;
    }
    return sim->provenance;
}
