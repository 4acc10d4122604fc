// The values that shaders see in a uniform, packed from the schema's object when it changes.
//
// The script sees `Params.time` move at every step. Shaders see it move only when a pass starts or the script
// assigns to that object, so they can initialise on time 0 throughout the first pass.
#pragma once

#include "engine/compute/batch.h"
#include "schema/schema.h"

typedef struct Resource Resource;

typedef struct Uniform {
    unsigned char *bytes;
    RingPlace place;
    bool is_stale;
    const WgslMember *time; // if its object is that of `Params`
    double shown_time;
    Resource *twin; // the next, in a circle, of the uniforms that share its object
} Uniform;

void uniforms_describe(orr_sim *sim);
// What all of them together, and the builtins of every shader, take up in the ring.
uint32_t uniforms_ring_bytes(const orr_sim *sim);

// For the script's eyes.
void uniforms_set_time(orr_sim *sim, double time);
// Lets shaders see that time.
void uniforms_show_time(orr_sim *sim);
// Takes note of the script's assignments, before the time moves on.
void uniforms_notice_stores(orr_sim *sim);
void uniform_mark_assigned(orr_sim *sim, Resource *uniform);
void uniforms_mark_all_stale(orr_sim *sim);
void uniforms_set_camera(orr_sim *sim, const CameraUniform *camera);

// Brings `bytes` up to date. Returns false after reporting a value that does not fit its type.
bool uniform_refresh(orr_sim *sim, Resource *uniform);
// Reports a value from outside that a field of this type cannot hold.
bool uniform_accepts(orr_sim *sim, const WgslType *type, const LangEntry *entry);
