// Packs the script's objects into the bytes that shaders see in uniforms, when they have changed.
//
// The script sees `Params.time` move at every step. Shaders see it move only when a pass starts or the script
// assigns to that object, so they can initialise on time 0 throughout the first pass.
#pragma once

#include "engine/script/script.h"

// Finds the uniform that keeps the time, and those that share an object.
void uniforms_link(Script *script);

// Sets `Params.time` for the script, and `orrery.time` for shaders, in seconds.
void uniforms_set_time(Script *script, double time);
// Lets shaders see that time in `Params.time` too.
void uniforms_show_time(Script *script);
// Marks the uniforms whose objects the script has assigned to. Call it before the time moves on.
void uniforms_notice_stores(Script *script);
// Marks this uniform as stale, and all that share its object.
void uniform_mark_assigned(Script *script, Resource *uniform);

// Whether its object has changed since it was last packed.
bool uniform_is_stale(Script *script, Resource *resource);
// Brings `bytes` up to date. Returns false after reporting a value that does not fit its type.
bool uniform_pack(Script *script, Resource *resource);
// Returns false after reporting a value from outside that a field of this type cannot hold.
bool uniform_accepts(Script *script, const WgslType *type, const LangEntry *entry);
