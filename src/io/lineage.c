#include "io/lineage.h"

#include "engine/sim/sim.h"

Lineage *lineage_of(orr_sim *sim) {
    if (!sim->lineage) {
        sim->lineage = ARENA_NEW(&sim->arena, Lineage);
        sim->lineage->arena = &sim->arena;
        sim->lineage->first_seed = sim->lineage->given_seed = sim->loaded_with.seed;
    }
    return sim->lineage;
}
