// The fenced blocks of a chat message, as loosely as models write them.
#pragma once

#include "base/arena.h"

typedef struct Block {
    const char *caption; // the last line of prose before it
    const char *info;    // what follows the opening fence
    const char *code;
    bool is_closed;
} Block;

typedef LIST(Block) Blocks;

// Splits a message into its blocks, in the arena. A message with no fence is one block. A model's thinking,
// in <think> tags, is left out.
Blocks blocks_find(Arena *arena, const char *text, size_t size);
