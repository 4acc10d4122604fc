// The subcommands of `orrery`. Each is defined in the file of its name, and listed in main.c.
#pragma once

#include "arguments.h"

extern const Command command_new;
extern const Command command_author;
extern const Command command_run;
extern const Command command_serve;
extern const Command command_check;
extern const Command command_test;
extern const Command command_sweep;
extern const Command command_checkpoint;
extern const Command command_profile;
extern const Command command_skeleton;
extern const Command command_export;
extern const Command command_examples;
extern const Command command_rulebook;
extern const Command command_info;

// docs/schema.md, which `orrery rulebook` prints.
extern const char rulebook[];
