// The whole state that is on screen, as the options that would start a run there: a preset, a seed,
// constants, values and cameras. Whatever copies, shares, reloads or resets that state goes through here.
#pragma once

#include "base/text.h"
#include "orrery/common.h"
#include "schema/schema.h"

typedef LIST(const char *) Settings; // each is "name=value"

typedef struct Screen {
    const char *preset; // or NULL
    uint32_t seed;
    Settings constants; // which only loading can set
    Settings settings;  // of parameters that the preset leaves out, and of poses
} Screen;

// All of these run inside sim_enter, and also serve a run that has failed.

// Describes the present state, in scratch memory.
Screen screen_describe(orr_sim *sim);
// Of the presets whose values all hold, the one that sets most; or NULL.
const SchemaPreset *screen_preset(orr_sim *sim);
// Whether a preset that is to bring the screen back must give this parameter.
bool screen_shows(const orr_sim *sim, const SchemaParameter *parameter);

// A control that the script drives only shows a result, and is no setting. To find those, call these round
// each live frame. With `had_events`, it ran actions or a restart, so its changes may not be the steps'
// doing.
void screen_before_frame(orr_sim *sim);
void screen_after_frame(orr_sim *sim, bool had_events);

// Each returns false after reporting what was refused.
// Applies one setting, of a parameter or a pose.
bool screen_set(orr_sim *sim, const char *setting);
// Applies the preset and then the settings, on top of the present values.
bool screen_apply(orr_sim *sim, const Screen *screen);
// Restarts from the schema's own values and cameras, with this on top.
bool screen_restore(orr_sim *sim, const Screen *screen);
// Puts the cameras back where the schema has them, and applies the screen's poses, with no restart.
bool screen_restore_cameras(orr_sim *sim, const Screen *screen);
