// Assignment and destructuring.
#include "lang/compile/compiler.h"

// Pushes a member's object and key, and gives the number of operands that the target needs.
static uint32_t prepare(Compiler *compiler, const Node *target) {
    if (target->kind != NODE_MEMBER) {
        if (target->kind != NODE_NAME) {
            gen_fail(compiler, target->at, NULL, "cannot assign to this; only to %s",
                     "a variable, a property or an element");
        }
        return 0;
    }
    gen_expression(compiler, target->a);
    gen_expression(compiler, target->b);
    gen_note_use(compiler, target);
    if (target->a->global) {
        compiler->vm->globals.items[target->a->global - 1].modified = true;
    }
    return 2;
}

static void load(Compiler *compiler, Node *target) {
    if (target->kind == NODE_MEMBER) {
        gen_emit(compiler, OP_PICK, 1);
        gen_emit(compiler, OP_PICK, 1);
        gen_emit_at(compiler, OP_GET, 0, gen_site(compiler, target->b, target->a, NULL));
    } else {
        gen_expression(compiler, target);
    }
}

static void store(Compiler *compiler, Node *target) {
    if (target->kind == NODE_MEMBER) {
        gen_emit_at(compiler, OP_SET, 0, gen_site(compiler, target->b, target->a, NULL));
    } else if (target->kind == NODE_NAME) {
        gen_store_name(compiler, target);
    }
}

static void bind_elements(Compiler *compiler, const Node *pattern, bool declares) {
    gen_emit_for(compiler, OP_TO_ARRAY, pattern);
    uint32_t index = 0;
    for (Node *element = pattern->a; element; element = element->next, index++) {
        if (element->kind == NODE_HOLE) {
            continue;
        }
        bool is_rest = element->kind == NODE_SPREAD && !element->next;
        gen_emit(compiler, OP_PICK, 0);
        if (is_rest) {
            gen_constant(compiler, vm_builtin(compiler->vm, "Array.prototype.slice"));
        }
        gen_constant(compiler, lang_number(index));
        uint32_t site = gen_site(compiler, element, NULL, NULL);
        gen_site(compiler, element, NULL, NULL); // for the argument, as every call has
        gen_emit_at(compiler, is_rest ? OP_CALL : OP_GET, is_rest, site);
        gen_bind(compiler, is_rest ? element->a : element, declares);
    }
    gen_emit(compiler, OP_POP, 0);
}

// With a rest, a copy of the object lies above it and loses each key that is taken.
static void bind_properties(Compiler *compiler, const Node *pattern, bool declares) {
    const Node *last = pattern->a;
    while (last && last->next) {
        last = last->next;
    }
    bool has_rest = last && last->kind == NODE_SPREAD;
    gen_emit_for(compiler, OP_REQUIRE_OBJECT, pattern);
    if (has_rest) {
        gen_emit_for(compiler, OP_NEW_OBJECT, last);
        gen_emit(compiler, OP_PICK, 1);
        gen_emit_for(compiler, OP_DEFINE_ALL, last);
    }
    for (Node *property = pattern->a; property; property = property->next) {
        if (property->kind == NODE_SPREAD) {
            gen_emit(compiler, OP_PICK, 0);
            gen_bind(compiler, property == last ? property->a : property, declares);
            continue;
        }
        gen_emit(compiler, OP_PICK, has_rest);
        gen_expression(compiler, property->a);
        if (has_rest) {
            gen_emit(compiler, OP_PICK, 2);
            gen_emit(compiler, OP_PICK, 1);
            gen_emit_for(compiler, OP_DELETE, property);
            gen_emit(compiler, OP_POP, 0);
        }
        gen_emit_for(compiler, OP_GET, property->a);
        gen_bind(compiler, property->b, declares);
    }
    gen_emit(compiler, OP_SLIDE, has_rest);
    gen_emit(compiler, OP_POP, 0);
}

void gen_bind(Compiler *compiler, Node *pattern, bool declares) {
    if (pattern->kind == NODE_ASSIGN && pattern->op == OP_SET) {
        Jumps given = gen_jump(compiler, OP_DEFAULT, 0);
        gen_expression(compiler, pattern->b);
        gen_land(compiler, given);
        gen_bind(compiler, pattern->a, declares);
    } else if (pattern->kind == NODE_ARRAY) {
        bind_elements(compiler, pattern, declares);
    } else if (pattern->kind == NODE_OBJECT) {
        bind_properties(compiler, pattern, declares);
    } else if (declares && pattern->kind == NODE_NAME) {
        gen_initialise_name(compiler, pattern);
    } else {
        if (declares) {
            gen_fail(compiler, pattern->at, NULL, "expected %s to declare", "a name");
        }
        gen_emit(compiler, OP_PICK, prepare(compiler, pattern));
        store(compiler, pattern);
        gen_emit(compiler, OP_POP, 0);
        gen_emit(compiler, OP_POP, 0);
    }
}

void gen_assign(Compiler *compiler, const Node *node) {
    Op op = (Op)node->op;
    if (node->flag) {
        gen_fail(compiler, node->at, "write `name: value`", "a property takes its value with %s",
                 "`:`, not `=`");
    }
    if (op == OP_SET && (node->a->kind == NODE_ARRAY || node->a->kind == NODE_OBJECT)) {
        gen_expression(compiler, node->b);
        gen_emit(compiler, OP_PICK, 0);
        gen_bind(compiler, node->a, false);
        return;
    }
    uint32_t operands = prepare(compiler, node->a);
    if (op != OP_SET) {
        load(compiler, node->a);
    }
    Jumps kept = op >= OP_AND && op <= OP_COALESCE ? gen_jump(compiler, op, 0) : 0;
    gen_expression(compiler, node->b);
    if (op >= OP_ADD) {
        gen_emit_for(compiler, op, node);
    }
    store(compiler, node->a);
    if (kept) {
        Jumps done = gen_jump(compiler, OP_JUMP, 0);
        gen_land(compiler, kept);
        compiler->depth += operands;
        gen_emit(compiler, OP_SLIDE, operands);
        gen_land(compiler, done);
    }
}

void gen_increment(Compiler *compiler, const Node *node) {
    uint32_t operands = prepare(compiler, node->a);
    load(compiler, node->a);
    gen_emit_for(compiler, OP_TO_NUMBER, node);
    // To give the old value, it works on copies of it and of the operands.
    for (uint32_t i = 0; !node->flag && i <= operands; i++) {
        gen_emit(compiler, OP_PICK, operands);
    }
    gen_constant(compiler, lang_number(1));
    gen_emit(compiler, (Op)node->op, 0);
    store(compiler, node->a);
    if (!node->flag) {
        gen_emit(compiler, OP_POP, 0);
        gen_emit(compiler, OP_SLIDE, operands);
    }
}
