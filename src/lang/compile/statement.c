// Statements. Between them the operand stack is empty, so that any jump is a plain one.
#include "lang/compile/compiler.h"

#include <string.h>

static void gen_statement(Compiler *compiler, const Node *node);

static void gen_effect(Compiler *compiler, Node *expression) {
    if (expression) {
        expression->flag |= expression->kind == NODE_INCREMENT; // the old value is not needed
        gen_expression(compiler, expression);
        gen_emit(compiler, OP_POP, 0);
    }
}

static void gen_declarators(Compiler *compiler, const Node *node) {
    for (const Node *declarator = node->a; declarator; declarator = declarator->next) {
        if (declarator->b) {
            gen_expression(compiler, declarator->b);
        } else if (node->kind == NODE_VAR) {
            continue;
        } else {
            gen_emit(compiler, OP_UNDEFINED, 0);
        }
        gen_bind(compiler, declarator->a, true);
    }
}

// Each member is also a constant that later ones can use. A number leads back to its name.
static void gen_enum(Compiler *compiler, const Node *node) {
    Scope scope = gen_open_scope(compiler);
    gen_emit_for(compiler, OP_NEW_OBJECT, node);
    for (const Node *member = node->b, *previous = NULL; member; previous = member, member = member->next) {
        gen_declare_name(compiler, member->a, NODE_CONST, NULL);
        if (member->b) {
            gen_expression(compiler, member->b);
        } else if (previous) {
            gen_load_name(compiler, previous->a, false);
            gen_constant(compiler, lang_number(1));
            gen_emit_for(compiler, OP_ADD, member);
        } else {
            gen_constant(compiler, lang_number(0));
        }
        gen_initialise_name(compiler, member->a);
        gen_constant(compiler, member->a->value);
        gen_load_name(compiler, member->a, false);
        gen_emit_for(compiler, OP_DEFINE, member);
        if (!member->b || (member->b->kind != NODE_TEMPLATE &&
                           (member->b->kind != NODE_LITERAL || member->b->value.kind != LANG_STRING))) {
            gen_load_name(compiler, member->a, false);
            gen_constant(compiler, member->a->value);
            gen_emit_for(compiler, OP_DEFINE, member);
        }
    }
    gen_close_scope(compiler, scope);
    gen_initialise_name(compiler, node->a);
}

static void gen_block(Compiler *compiler, const Node *node) {
    gen_declare(compiler, node->a);
    gen_hoist_functions(compiler, node->a);
    gen_statements(compiler, node->a);
}

static void gen_if(Compiler *compiler, const Node *node) {
    Jumps done = 0;
    for (; node && node->kind == NODE_IF; node = node->c) {
        gen_expression(compiler, node->a);
        Jumps otherwise = gen_jump(compiler, OP_JUMP_IF_FALSE, 0);
        gen_statement(compiler, node->b);
        done = node->c ? gen_jump(compiler, OP_JUMP, done) : done;
        gen_land(compiler, otherwise);
    }
    gen_statements(compiler, node);
    gen_land(compiler, done);
}

static void gen_loop_back(Compiler *compiler, const Node *loop, size_t start) {
    gen_emit_at(compiler, OP_LOOP, (uint32_t)(start - compiler->routine->code.count - 1),
                gen_site(compiler, loop, NULL, NULL));
}

static void gen_test(Compiler *compiler, Node *condition, Exit *exit) {
    if (condition) {
        gen_expression(compiler, condition);
        exit->breaks = gen_jump(compiler, OP_JUMP_IF_FALSE, exit->breaks);
    }
}

// Each round has its own copies of the variables, for the closures made in it.
static void gen_renew(Compiler *compiler, uint32_t first_slot) {
    for (uint32_t slot = first_slot; slot < compiler->slot_count; slot++) {
        gen_emit(compiler, OP_RENEW, slot);
    }
}

static void gen_for(Compiler *compiler, const Node *node, Exit *exit) {
    uint32_t first_slot = compiler->slot_count;
    if (node->a && node->a->kind >= NODE_VAR) {
        gen_block(compiler, node);
    } else {
        gen_effect(compiler, node->a);
    }
    gen_renew(compiler, first_slot);
    size_t start = compiler->routine->code.count;
    gen_test(compiler, node->flag ? NULL : node->b, exit);
    gen_statement(compiler, node->d);
    gen_land(compiler, exit->continues);
    gen_renew(compiler, first_slot);
    gen_effect(compiler, node->c);
    gen_test(compiler, node->flag ? node->b : NULL, exit);
    gen_loop_back(compiler, node, start);
}

static bool is_range_call(const Node *node) {
    if (node->kind != NODE_CALL || node->a->kind != NODE_NAME || as_string(node->a->value)->binding ||
        strcmp(as_string(node->a->value)->bytes, "range") != 0) {
        return false;
    }
    uint32_t count = 0;
    for (const Node *item = node->b; item; item = item->next) {
        if (++count > 3 || item->kind == NODE_SPREAD) {
            return false;
        }
    }
    return true;
}

static void gen_for_of(Compiler *compiler, const Node *node, Exit *exit) {
    static const char *const names[ITERATOR_SLOTS] = {"(items)", "(index)", "(start)", "(step)"};
    uint32_t iterator = compiler->slot_count;
    for (int i = 0; i < ITERATOR_SLOTS; i++) {
        gen_slot(compiler, names[i]);
    }
    bool is_range = is_range_call(node->b), declares = node->a->kind >= NODE_VAR;
    Node *item = is_range ? node->b->b : node->b;
    for (int i = 0; i < (is_range ? 3 : 1); i++) {
        if (item) {
            gen_expression(compiler, item);
            item = item->next;
        } else {
            gen_emit(compiler, OP_UNDEFINED, 0);
        }
    }
    gen_emit_at(compiler, is_range ? OP_RANGE : OP_ITERATE, iterator,
                gen_site(compiler, node->b, NULL, NULL));
    size_t start = compiler->routine->code.count;
    gen_declare(compiler, node->a);
    gen_emit(compiler, OP_NEXT, iterator);
    exit->breaks = gen_jump(compiler, OP_JUMP, exit->breaks);
    compiler->depth++;
    gen_bind(compiler, declares ? node->a->a->a : node->a, declares);
    gen_statement(compiler, node->d);
    gen_land(compiler, exit->continues);
    gen_loop_back(compiler, node, start);
}

// Each case's test stands before its body, so a failed test jumps to the next, and a body jumps over it.
static void gen_switch(Compiler *compiler, const Node *node, Exit *exit) {
    uint32_t value = gen_slot(compiler, "(switch)");
    gen_expression(compiler, node->a);
    gen_emit(compiler, OP_INIT_LOCAL, value);
    for (const Node *branch = node->b; branch; branch = branch->next) {
        gen_declare(compiler, branch->b);
    }
    for (const Node *branch = node->b; branch; branch = branch->next) {
        gen_hoist_functions(compiler, branch->b);
    }
    Jumps unmatched = gen_jump(compiler, OP_JUMP, 0);
    size_t default_start = 0;
    for (const Node *branch = node->b; branch; branch = branch->next) {
        if (branch->a) {
            Jumps fallen = gen_jump(compiler, OP_JUMP, 0);
            gen_land(compiler, unmatched);
            gen_emit(compiler, OP_GET_LOCAL, value);
            gen_expression(compiler, branch->a);
            gen_emit(compiler, OP_SAME, 0);
            unmatched = gen_jump(compiler, OP_JUMP_IF_FALSE, 0);
            gen_land(compiler, fallen);
        } else {
            default_start = compiler->routine->code.count;
        }
        gen_statements(compiler, branch->b);
    }
    exit->breaks = gen_jump(compiler, OP_JUMP, exit->breaks);
    gen_land(compiler, unmatched);
    if (default_start) {
        gen_emit(compiler, OP_JUMP, (uint32_t)(default_start - compiler->routine->code.count - 1));
    }
}

static void gen_compound(Compiler *compiler, const Node *node) {
    Scope scope = gen_open_scope(compiler);
    Exit exit = {compiler->exits, node, 0, 0};
    compiler->exits = &exit;
    switch (node->kind) {
    case NODE_BLOCK:
        gen_block(compiler, node);
        break;
    case NODE_FOR:
        gen_for(compiler, node, &exit);
        break;
    case NODE_FOR_OF:
        gen_for_of(compiler, node, &exit);
        break;
    case NODE_SWITCH:
        gen_switch(compiler, node, &exit);
        break;
    default:
        gen_statement(compiler, node->b);
        break;
    }
    gen_land(compiler, exit.breaks);
    compiler->exits = exit.outer;
    gen_close_scope(compiler, scope);
}

static bool has_label(const Exit *exit, const Node *label) {
    for (const Exit *outer = exit->outer;
         outer && outer->statement->kind == NODE_LABELLED && outer->statement->b == exit->statement;
         exit = outer, outer = outer->outer) {
        if (outer->statement->a->value.cell == label->value.cell) {
            return true;
        }
    }
    return false;
}

static void gen_leave(Compiler *compiler, const Node *node) {
    bool is_break = node->kind == NODE_BREAK;
    for (Exit *exit = compiler->exits; exit; exit = exit->outer) {
        NodeKind kind = (NodeKind)exit->statement->kind;
        bool is_loop = kind == NODE_FOR || kind == NODE_FOR_OF;
        bool found;
        if (!node->a) {
            found = is_loop || (is_break && kind == NODE_SWITCH);
        } else if (is_break) {
            found = kind == NODE_LABELLED && exit->statement->a->value.cell == node->a->value.cell;
        } else {
            found = is_loop && has_label(exit, node->a);
        }
        if (found) {
            Jumps *jumps = is_break ? &exit->breaks : &exit->continues;
            *jumps = gen_jump(compiler, OP_JUMP, *jumps);
            return;
        }
    }
    gen_fail(compiler, node->at, "a callback is left with `return`",
             node->a ? "no loop around this `%s` has that label" : "this `%s` is in no loop of its function",
             is_break ? "break" : "continue");
}

static void gen_statement(Compiler *compiler, const Node *node) {
    switch (node->kind) {
    case NODE_EXPRESSION:
        gen_effect(compiler, node->a);
        break;
    case NODE_VAR:
    case NODE_LET:
    case NODE_CONST:
        gen_declarators(compiler, node);
        break;
    case NODE_HOISTED:
        break;
    case NODE_ENUM:
        gen_enum(compiler, node);
        break;
    case NODE_IF:
        gen_if(compiler, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        gen_leave(compiler, node);
        break;
    case NODE_RETURN:
    case NODE_THROW:
        if (node->kind == NODE_RETURN && !compiler->outer) {
            gen_fail(compiler, node->at, NULL, "`%s` is outside any function", "return");
        }
        if (node->a) {
            gen_expression(compiler, node->a);
        } else {
            gen_emit(compiler, OP_UNDEFINED, 0);
        }
        gen_emit_for(compiler, node->kind == NODE_RETURN ? OP_RETURN : OP_THROW, node);
        break;
    default:
        gen_compound(compiler, node);
        break;
    }
}

void gen_statements(Compiler *compiler, const Node *statements) {
    for (const Node *node = statements; node; node = node->next) {
        gen_statement(compiler, node);
    }
}
