// Runs the schema's functions: the script a step at a time, and `init` and actions to their ends.
#pragma once

#include "lang/lang.h"
#include "orrery/common.h"

// Dispatches, copies and clears between one yield and the next.
enum { MAX_COMMANDS_IN_STEP = 1000000 };

typedef enum Running { RUNNING_NOTHING, RUNNING_STEP, RUNNING_ACTION } Running;

typedef struct Script {
    LangHost host;
    Running running;
    bool is_mid_pass; // it rests at a yield
    bool needs_init;
    bool has_run;       // anything, since the last restart
    size_t next_shader; // where there is no script

    // A step that is longer than any before is first rehearsed without the GPU, so that a loop that would
    // never yield is refused at once and not after a million dispatches.
    uint32_t commands, commands_known_to_end;
    bool wants_rehearsal, is_rehearsing;
} Script;

// Gives the file its names, and checks their uses.
bool script_link(orr_sim *sim);

void script_start_step(orr_sim *sim);
void script_start_action(orr_sim *sim, LangPin function, LangValue argument);
// ORR_OK once what was started has ended.
orr_status script_resume(orr_sim *sim);

// Asks leave to record one command. ORR_OK with `*skip` set means that it is only to be counted.
orr_status script_count_command(orr_sim *sim, Span at, bool *skip);
