// `orrery --generate KIND`: the man page and the shells' completion, from the tables behind --help.
#pragma once

#include "arguments.h"

// Each prints to standard output. `commands` ends in NULL.
void generate_man_page(const Command *const *commands);
void generate_bash(const Command *const *commands);
void generate_zsh(const Command *const *commands);
void generate_fish(const Command *const *commands);
