/* What every part of the API shares. */
#ifndef ORRERY_COMMON_H
#define ORRERY_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ORR_LINKAGE extern "C"
#else
#define ORR_LINKAGE
#endif

#ifdef __GNUC__
#define ORR_API ORR_LINKAGE __attribute__((visibility("default")))
#else
#define ORR_API ORR_LINKAGE
#endif

typedef struct orr_gpu orr_gpu;
typedef struct orr_surface orr_surface;
typedef struct orr_sim orr_sim;

typedef enum orr_status {
    ORR_OK,
    /* The GPU has to get further first. Call orr_gpu_wait, or do other work, then make the same call again.
     */
    ORR_WAITING,
    /* orr_sim_next_message says why. */
    ORR_FAILED,
} orr_status;

ORR_API const char *orr_version(void);

/* Which of `names` a misspelt one was meant to be, by the rule of the library's own messages; or NULL. */
ORR_API const char *orr_nearest_name(const char *wanted, const char *const *names, size_t count);

/* Writes the bytes as padded base64 with no terminating zero, and returns the number of digits, which is
 * (size + 2) / 3 * 4. */
ORR_API size_t orr_base64(const void *bytes, size_t size, char *digits);

#endif
