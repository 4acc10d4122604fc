// What --help prints, from the tables of the commands.
#pragma once

#include "arguments.h"

// `commands` ends in NULL.
void help_print_overview(FILE *stream, const Command *const *commands);
void help_print_command(const Command *command);
