#include "commands/commands.h"
#include "program.h"

int main(int count, char **words) {
    static const Command *const commands[] = {
        &command_new,    &command_run,        &command_serve,    &command_check,    &command_test,
        &command_sweep,  &command_checkpoint, &command_profile,  &command_skeleton, &command_author,
        &command_export, &command_examples,   &command_rulebook, &command_info,     NULL,
    };
    (void)count;
    return program_main(commands, words);
}
