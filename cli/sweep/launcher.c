#include "sweep/launcher.h"

#include "common.h"

long launcher_rank_count(void) {
    // MPICH's, Open MPI's and srun's. A batch script has SLURM_NTASKS too, but is only one process.
    static const char *const names[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *count = getenv(names[i]);
        if (count) {
            return strtol(count, NULL, 10);
        }
    }
    return 1;
}
