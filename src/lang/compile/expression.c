// Expressions.
#include "lang/compile/compiler.h"

static void gen_container(Compiler *compiler, Op op, const Node *at, Node *items) {
    uint32_t count = 0;
    for (const Node *item = items; item; item = item->next) {
        count++;
    }
    gen_emit_at(compiler, op, count, gen_site(compiler, at, NULL, NULL));
    for (Node *item = items; item; item = item->next) {
        if (item->kind == NODE_PROPERTY) {
            gen_expression(compiler, item->a);
            gen_expression(compiler, item->b);
            gen_emit_at(compiler, OP_DEFINE, 0, gen_site(compiler, item->a, item->b, NULL));
        } else if (item->kind == NODE_SPREAD) {
            gen_expression(compiler, item->a);
            gen_emit_for(compiler, op == OP_NEW_ARRAY ? OP_APPEND_ALL : OP_DEFINE_ALL, item);
        } else if (item->kind == NODE_HOLE) {
            gen_emit_for(compiler, OP_APPEND_HOLE, item);
        } else {
            gen_expression(compiler, item);
            gen_emit_for(compiler, OP_APPEND, item);
        }
    }
}

static void gen_template(Compiler *compiler, const Node *node) {
    gen_expression(compiler, node->a);
    for (Node *part = node->a->next; part; part = part->next) {
        gen_expression(compiler, part);
        gen_emit_for(compiler, OP_ADD, part);
    }
}

// Leaves the chain with undefined if the top is null or undefined.
static void gen_optional(Compiler *compiler) {
    uint32_t depth = compiler->depth;
    gen_emit(compiler, OP_PICK, 0);
    Jumps present = gen_jump(compiler, OP_COALESCE, 0);
    gen_emit(compiler, OP_UNDEFINED, 0);
    gen_emit(compiler, OP_SLIDE, depth - compiler->chain_depth);
    *compiler->chain = gen_jump(compiler, OP_JUMP, *compiler->chain);
    gen_land(compiler, present);
    compiler->depth = depth + 1;
    gen_emit(compiler, OP_POP, 0);
}

static void gen_chain(Compiler *compiler, const Node *node) {
    Jumps cut = 0, *outer = compiler->chain;
    uint32_t outer_depth = compiler->chain_depth;
    compiler->chain = &cut;
    compiler->chain_depth = compiler->depth;
    gen_expression(compiler, node->a);
    gen_land(compiler, cut);
    compiler->chain = outer;
    compiler->chain_depth = outer_depth;
}

static void gen_member(Compiler *compiler, const Node *node, Op op, bool keeps_object) {
    gen_expression(compiler, node->a);
    if (node->flag) {
        gen_optional(compiler);
    }
    if (keeps_object) {
        gen_emit(compiler, OP_PICK, 0);
    }
    gen_expression(compiler, node->b);
    gen_emit_at(compiler, op, 0, gen_site(compiler, node->b, node->a, NULL));
    gen_note_use(compiler, node);
}

static void gen_call(Compiler *compiler, const Node *node) {
    bool is_method = node->a->kind == NODE_MEMBER, has_spread = false;
    if (is_method) {
        gen_member(compiler, node->a, OP_GET, true);
    } else {
        gen_emit(compiler, OP_UNDEFINED, 0);
        gen_expression(compiler, node->a);
    }
    if (node->flag) {
        gen_optional(compiler);
    }
    uint32_t count = 0;
    for (const Node *item = node->b; item; item = item->next, count++) {
        has_spread |= item->kind == NODE_SPREAD;
    }
    if (has_spread) {
        gen_container(compiler, OP_NEW_ARRAY, node, node->b);
    }
    for (Node *item = node->b; item && !has_spread; item = item->next) {
        gen_expression(compiler, item);
    }
    uint32_t site =
        gen_site(compiler, node, node->a, is_method && node->a->b->kind == NODE_LITERAL ? node->a->b : NULL);
    for (const Node *item = node->b; item; item = item->next) {
        gen_site(compiler, item, NULL, item->kind == NODE_NAME ? item : NULL);
    }
    gen_emit_at(compiler, has_spread ? OP_CALL_SPREAD : OP_CALL, count, site);
    gen_note_pause(compiler, node);
    if (!has_spread) {
        gen_note_use(compiler, node);
    }
}

static void gen_unary(Compiler *compiler, const Node *node) {
    if (node->op == OP_DELETE && node->a->kind == NODE_MEMBER) {
        gen_member(compiler, node->a, OP_DELETE, false);
        return;
    }
    if (node->op == OP_TYPEOF && node->a->kind == NODE_NAME) {
        gen_load_name(compiler, node->a, true);
    } else {
        gen_expression(compiler, node->a);
    }
    if (node->op == OP_DELETE) {
        gen_fail(compiler, node->at, NULL, "`delete` takes a plain property, as in %s",
                 "`delete object.key`");
    } else if (node->op == OP_POP) {
        gen_emit(compiler, OP_POP, 0);
        gen_emit(compiler, OP_UNDEFINED, 0);
    } else {
        gen_emit_for(compiler, (Op)node->op, node);
    }
}

static void gen_binary(Compiler *compiler, const Node *node) {
    Op op = (Op)node->op;
    gen_expression(compiler, node->a);
    Jumps decided = op >= OP_AND && op <= OP_COALESCE ? gen_jump(compiler, op, 0) : 0;
    if (op == OP_POP) {
        gen_emit(compiler, OP_POP, 0);
    }
    gen_expression(compiler, node->b);
    if (op >= OP_ADD) {
        gen_emit_for(compiler, op, node);
    }
    gen_land(compiler, decided);
}

static void gen_conditional(Compiler *compiler, const Node *node) {
    gen_expression(compiler, node->a);
    Jumps otherwise = gen_jump(compiler, OP_JUMP_IF_FALSE, 0);
    gen_expression(compiler, node->b);
    Jumps done = gen_jump(compiler, OP_JUMP, 0);
    compiler->depth--;
    gen_land(compiler, otherwise);
    gen_expression(compiler, node->c);
    gen_land(compiler, done);
}

static void gen_yield(Compiler *compiler, const Node *node) {
    if (node->a) {
        gen_expression(compiler, node->a);
        gen_emit(compiler, OP_POP, 0);
    }
    gen_emit_for(compiler, OP_YIELD, node);
    gen_note_pause(compiler, node);
    gen_emit(compiler, OP_UNDEFINED, 0);
}

void gen_expression(Compiler *compiler, Node *node) {
    if (!gen_descend(compiler, node)) {
        gen_emit(compiler, OP_UNDEFINED, 0);
        return;
    }
    switch (node->kind) {
    case NODE_NAME:
        gen_load_name(compiler, node, false);
        break;
    case NODE_TEMPLATE:
        gen_template(compiler, node);
        break;
    case NODE_ARRAY:
        gen_container(compiler, OP_NEW_ARRAY, node, node->a);
        break;
    case NODE_OBJECT:
        gen_container(compiler, OP_NEW_OBJECT, node, node->a);
        break;
    case NODE_FUNCTION:
    case NODE_ARROW:
        gen_closure(compiler, node);
        break;
    case NODE_MEMBER:
        gen_member(compiler, node, OP_GET, false);
        break;
    case NODE_CALL:
        gen_call(compiler, node);
        break;
    case NODE_CHAIN:
        gen_chain(compiler, node);
        break;
    case NODE_UNARY:
        gen_unary(compiler, node);
        break;
    case NODE_BINARY:
        gen_binary(compiler, node);
        break;
    case NODE_ASSIGN:
        gen_assign(compiler, node);
        break;
    case NODE_INCREMENT:
        gen_increment(compiler, node);
        break;
    case NODE_CONDITIONAL:
        gen_conditional(compiler, node);
        break;
    case NODE_YIELD:
        gen_yield(compiler, node);
        break;
    default:
        gen_constant(compiler, node->value);
        break;
    }
    compiler->recursion--;
}
