// Whether a setting can change what the simulation computes, so that one that cannot is refused.
#pragma once

#include "engine/compute/shader_uses.h"

// Who can see a parameter's value.
typedef enum Audience {
    AUDIENCE_ANY,     // the script or the engine; also where that is not known
    AUDIENCE_SHADERS, // alone
    AUDIENCE_NONE,
    AUDIENCE_CLOCK, // none, since the clock replaces it
} Audience;

typedef struct ParameterEffect {
    Audience audience;
    bool is_assigned;   // by the script
    bool is_unseen;     // it was given a value for a batch run, which no shader has had yet
    bool has_clear_key; // its bare key was found to name no constant that matters
} ParameterEffect;

// All zero until the shaders have been translated, and then nothing is refused.
typedef struct Effects {
    ParameterEffect *parameters;
    bool has_unseen;
} Effects;

// Once the launch's settings are applied and the shaders translated. Reports each of those settings that has
// no effect and each variable that a shader would take for a constant, and warns of such controls.
void effects_survey(orr_sim *sim);

// Each returns false after reporting why setting it would change nothing, or only half of what it names.
bool effects_check_parameter(orr_sim *sim, const SchemaParameter *parameter);
// For a parameter as the user spelt it.
bool effects_check_spelling(orr_sim *sim, const char *name, const SchemaParameter *parameter);
bool effects_check_constant(orr_sim *sim, const char *name);
// As shaders are about to see the uniform's object: that the script has left the launch's values in it.
bool effects_check_arrival(orr_sim *sim, LangPin object);
