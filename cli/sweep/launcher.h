// Whether this process is one of several that a launcher such as mpirun or srun has started.
#pragma once

// How many processes the launcher has started, by its environment variables; 1 without one.
long launcher_rank_count(void);
