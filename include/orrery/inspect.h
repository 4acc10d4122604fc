/* Watching a run: a condition that ends it, numbers that have gone wrong, and where its time goes.
 * docs/sweeps.md describes each. */
#ifndef ORRERY_INSPECT_H
#define ORRERY_INSPECT_H

#include "common.h"

/* An expression of the schema language over a simulation's readbacks, parameters and top-level values. It
 * lasts as long as the simulation. */
typedef struct orr_condition orr_condition;

/* `origin` stands for a file's name in messages. Returns NULL after reporting a mistake. */
ORR_API orr_condition *orr_condition_create(orr_sim *sim, const char *expression, const char *origin);
/* Call it between frames. It needs the latest copies, and does not hold while it reads a readback that has
 * never been filled. Fails if what it reads has been NaN or infinite for 100 copies in a row. */
ORR_API orr_status orr_condition_test(orr_condition *condition, bool *holds);
/* Reports, as an error, that it has not come to hold, with the values that it last read. */
ORR_API void orr_condition_report_unmet(orr_condition *condition);

/* Fails, naming the place, if a storage buffer or texture holds a NaN or an infinity; with NULL, if what has
 * arrived in any readback does. The simulation can go on. */
ORR_API orr_status orr_sim_check_finite(orr_sim *sim, const char *resource);
/* From now on the GPU scans all that each dispatch or copy can write, and the simulation fails at the first
 * one that leaves a NaN or an infinity. */
ORR_API orr_status orr_sim_find_nan(orr_sim *sim);

#endif
