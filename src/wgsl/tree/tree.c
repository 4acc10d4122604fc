#include "wgsl/tree/tree.h"

bool wgsl_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *found = words; length && (found = strstr(found, word)); found++) {
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length])) {
            return true;
        }
    }
    return false;
}

Node *wgsl_node(Arena *arena, NodeKind kind, Span at, Node *first, Node *second) {
    Node *node = ARENA_NEW(arena, Node);
    node->kind = kind;
    node->at = at;
    node->kid[0] = first;
    node->kid[1] = second;
    return node;
}

Node *wgsl_copy(Arena *arena, const Node *node) {
    Node *copy = ARENA_NEW(arena, Node);
    *copy = *node;
    copy->next = NULL;
    return copy;
}

static Node *clone(Arena *arena, Node *node) {
    Node *copy = wgsl_copy(arena, node);
    for (size_t i = 0; i < NODE_KIDS; i++) {
        Chain kids = {0};
        EACH (kid, node->kid[i]) {
            wgsl_chain(&kids, clone(arena, kid));
        }
        copy->kid[i] = kids.first;
    }
    if (node->kind == NODE_LET || node->kind == NODE_VAR) {
        node->copy = copy;
    }
    if (node->declaration && node->declaration->copy) {
        copy->declaration = node->declaration->copy;
    }
    return copy;
}

static void forget_copy(Node *node, void *unused) {
    (void)unused;
    node->copy = NULL;
}

Node *wgsl_clone(Arena *arena, Node *node) {
    Node *copy = clone(arena, node);
    node->copy = NULL;
    for (size_t i = 0; i < NODE_KIDS; i++) {
        wgsl_walk(node->kid[i], forget_copy, NULL);
    }
    return copy;
}

void wgsl_replace(Node *node, const Node *with) {
    Node *next = node->next;
    *node = *with;
    node->next = next;
}

void wgsl_chain(Chain *chain, Node *list) {
    *(chain->last ? &chain->last->next : &chain->first) = list;
    EACH (node, list) {
        chain->last = node;
    }
}

Node *wgsl_detach(Node **list) {
    Node *first = *list;
    *list = first->next;
    first->next = NULL;
    return first;
}

size_t wgsl_count(const Node *list) {
    size_t count = 0;
    for (; list; list = list->next) {
        count++;
    }
    return count;
}

Node *wgsl_attribute(const Node *declaration, const char *name) {
    EACH (attribute, declaration->kid[KID_ATTRIBUTES]) {
        if (attribute->kind == NODE_ATTRIBUTE && same(attribute->text, name)) {
            return attribute;
        }
    }
    return NULL;
}

const char *wgsl_builtin_of(const Node *declaration) {
    const Node *builtin = wgsl_attribute(declaration, "builtin");
    return builtin && builtin->kid[0] && builtin->kid[0]->name ? builtin->kid[0]->name->text : "";
}

const char *wgsl_space_name(Space space) {
    static const char *const names[] = {"function", "private", "workgroup", "uniform", "storage", "handle"};
    return names[space];
}

bool wgsl_is_swizzle(const Node *expression) {
    const WgslType *base = expression->kind == NODE_MEMBER ? expression->kid[0]->type : NULL;
    return wgsl_is(wgsl_is(base, WGSL_POINTER) ? base->element : base, WGSL_VECTOR) && expression->text[1];
}

unsigned wgsl_component(char letter) {
    static const char letters[] = "xyzwrgba";
    return (unsigned)(strchr(letters, letter) - letters) % 4;
}

Node *wgsl_root(const Node *expression) {
    while (expression) {
        if (expression->kind == NODE_NAME) {
            Node *found = expression->declaration;
            if (found && found->kind == NODE_LET) {
                return found->declaration;
            }
            return found && (found->kind == NODE_VAR || found->kind == NODE_PARAMETER) ? found : NULL;
        }
        bool leads_on = expression->kind == NODE_INDEX || expression->kind == NODE_MEMBER ||
                        expression->kind == NODE_UNARY;
        expression = leads_on ? expression->kid[0] : NULL;
    }
    return NULL;
}

const struct WgslBinding *wgsl_binding_of(const Node *expression) {
    const Node *root = wgsl_root(expression);
    return root && root->global ? root->global->binding : NULL;
}

int64_t wgsl_natural(const Node *expression) {
    return expression && expression->value && wgsl_is_integer(expression->type) &&
                   expression->value->integer >= 0
               ? expression->value->integer
               : -1;
}

void wgsl_walk(Node *list, void (*visit)(Node *node, void *context), void *context) {
    EACH (node, list) {
        for (size_t i = 0; i < NODE_KIDS; i++) {
            if (node->kid[i]) {
                wgsl_walk(node->kid[i], visit, context);
            }
        }
        visit(node, context);
    }
}

bool wgsl_any(const Node *node, bool (*test)(const Node *node, const void *context), const void *context) {
    if (!node) {
        return false;
    }
    for (size_t i = 0; i < NODE_KIDS; i++) {
        EACH (kid, node->kid[i]) {
            if (wgsl_any(kid, test, context)) {
                return true;
            }
        }
    }
    return test(node, context);
}
