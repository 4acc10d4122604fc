// What --help prints, from the tables of the commands.
#pragma once

#include "arguments.h"

// Lists the commands, which end in NULL, with their summaries.
void help_print_overview(FILE *stream, const Command *const *commands);
void help_print_command(const Command *command);
