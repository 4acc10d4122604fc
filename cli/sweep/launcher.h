// Whether this process is one of several that a launcher such as mpirun or srun has started.
#pragma once

// How many, by the launcher's environment; 1 without one.
long launcher_rank_count(void);
