// Writes the tree out as WGSL, noting where each part came from.
#include "wgsl/passes.h"

typedef struct Emitter {
    Module *module;
    Text out;
} Emitter;

static void emit(Emitter *emitter, const Node *node);

static void add(Emitter *emitter, const char *text) {
    text_add(&emitter->out, text);
}

static void mark(Emitter *emitter, Span at) {
    LIST_ADD(emitter->module->arena, emitter->module->details->marks,
             (Mark){(uint32_t)emitter->out.length, at});
}

static bool ends_in_brace(const Node *statement) {
    NodeKind kind = statement->kind;
    return kind == NODE_BLOCK || (kind >= NODE_IF && kind <= NODE_REPEAT) || kind == NODE_STRUCT ||
           kind == NODE_FUNCTION;
}

static void emit_statement(Emitter *emitter, const Node *statement) {
    emit(emitter, statement);
    add(emitter, ends_in_brace(statement) ? "\n" : ";\n");
}

// In `form`, $n is kid n's list with commas, #n the same as statements, ^ the attributes and ~ the node's
// text.
static void emit_form(Emitter *emitter, const Node *node, const char *form) {
    while (*form) {
        size_t plain = strcspn(form, node->kind == NODE_TEXT ? "$#" : "$#^~");
        text_add_bytes(&emitter->out, form, plain);
        form += plain;
        if (*form == '~') {
            add(emitter, node->text);
            form++;
        } else if (*form) {
            char sign = *form++;
            EACH (kid, node->kid[sign == '^' ? KID_ATTRIBUTES : *form++ - '0']) {
                (sign == '#' ? emit_statement : emit)(emitter, kid);
                add(emitter, sign == '^' ? " " : sign == '$' && kid->next ? ", " : "");
            }
        }
    }
}

// Each operation gets parentheses, but for the links of a chain, which would otherwise nest too deep to
// compile.
static void emit_operation(Emitter *emitter, const Node *node) {
    const Node *left = node->kid[0];
    bool is_chain =
        left->kind == NODE_BINARY && ((strchr("+-", *node->text) && strchr("+-*/%", *left->text)) ||
                                      (strchr("*/%", *node->text) && strchr("*/%", *left->text)) ||
                                      (strchr("&|^", *node->text) && same(node->text, left->text)));
    (is_chain ? emit_operation : emit)(emitter, left);
    emit_form(emitter, node, " ~ $1");
}

static void emit_variable(Emitter *emitter, const Node *node) {
    static const char *const starts[] = {"const ~", "^override ~", "let ~", "^var ~"};
    emit_form(emitter, node, node->kid[KID_LIST] ? "^var<$2> ~" : starts[node->kind - NODE_CONST]);
    // A pointer's access follows the schema's binding, whatever the author wrote.
    if (node->kid[KID_TYPE] && !wgsl_is(node->type, WGSL_POINTER)) {
        emit_form(emitter, node, ": $0");
    }
    if (node->kid[KID_VALUE]) {
        emit_form(emitter, node, " = $1");
    }
}

static const char *form_of(const Node *node) {
    static const char *const forms[NODE_FUNCTION + 1] = {[NODE_LITERAL] = "~",
                                                         [NODE_CALL] = "$0($1)",
                                                         [NODE_UNARY] = "(~$0)",
                                                         [NODE_INDEX] = "$0[$1]",
                                                         [NODE_MEMBER] = "$0.~",
                                                         [NODE_BLOCK] = "{\n#0}",
                                                         [NODE_EVALUATE] = "$0",
                                                         [NODE_SWITCH] = "switch $0 {\n#1}",
                                                         [NODE_CASE] = "case $0: $1",
                                                         [NODE_FOR] = "for ($0; $1; $2) $3",
                                                         [NODE_LOOP] = "loop {\n#0}",
                                                         [NODE_CONTINUING] = "continuing {\n#0}",
                                                         [NODE_BREAK] = "break",
                                                         [NODE_BREAK_IF] = "break if $0",
                                                         [NODE_CONTINUE] = "continue",
                                                         [NODE_RETURN] = "return $0",
                                                         [NODE_DISCARD] = "discard",
                                                         [NODE_CONST_ASSERT] = "const_assert $0",
                                                         [NODE_PARAMETER] = "^~: $0",
                                                         [NODE_FIELD] = "^~: $0",
                                                         [NODE_RESULT] = "-> ^$0 ",
                                                         [NODE_ALIAS] = "alias ~ = $0",
                                                         [NODE_STRUCT] = "struct ~ { $2 }",
                                                         [NODE_FUNCTION] = "^fn ~($2) $0$1"};
    switch (node->kind) {
    case NODE_TEXT:
        return node->text;
    case NODE_NAME:
        return node->kid[0] ? "<$0>" : "";
    case NODE_ATTRIBUTE:
        return node->kid[0] ? "@~($0)" : "@~";
    case NODE_ASSIGN:
        return node->kid[0] ? "$0 ~= $1" : "_ = $1";
    case NODE_IF:
        return node->kid[2] ? "if $0 $1 else " : "if $0 $1";
    default:
        return forms[node->kind];
    }
}

static void emit(Emitter *emitter, const Node *node) {
    mark(emitter, node->at);
    if (node->kind == NODE_BINARY) {
        add(emitter, "(");
        emit_operation(emitter, node);
        add(emitter, ")");
    } else if (node->kind == NODE_REPEAT) {
        for (uint32_t i = 0; i < node->count; i++) {
            emit_form(emitter, node, "#0");
        }
    } else if (node->kind >= NODE_CONST && node->kind <= NODE_VAR) {
        emit_variable(emitter, node);
    } else {
        if (node->kind == NODE_NAME) {
            add(emitter, node->declaration ? node->declaration->text : node->text);
        }
        emit_form(emitter, node, form_of(node));
    }
    if (node->kind == NODE_IF && node->kid[2]) {
        const Node *only = node->kid[2]->kid[0];
        emit(emitter, only && only->kind == NODE_IF && !only->next ? only : node->kid[2]);
    }
}

static bool calls_subgroups(const Node *node, const void *context) {
    (void)context;
    const Predeclared *builtin = wgsl_called_builtin(node);
    return (builtin && (builtin->flags & BUILTIN_SUBGROUP)) ||
           (node->kind >= NODE_CONST && strstr(wgsl_builtin_of(node), "subgroup"));
}

static void emit_directives(Emitter *emitter) {
    Module *module = emitter->module;
    bool is_browser = module->options.for_browser;
    for (size_t i = 0; i < module->directives.count; i++) {
        const Node *directive = module->directives.items[i];
        // wgpu-native has subgroups but refuses to be asked for them, and knows few of the names after
        // `requires`.
        if (!same(directive->name->text, "subgroups") && (is_browser || same(directive->text, "enable"))) {
            mark(emitter, directive->at);
            text_addf(&emitter->out, "%s %s;\n", directive->text, directive->name->text);
        }
    }
    for (size_t i = 0; is_browser && i < module->ordered.count; i++) {
        const Node *global = module->ordered.items[i];
        if (global->global->is_reached && wgsl_any(global, calls_subgroups, NULL)) {
            add(emitter, "enable subgroups;\n");
            add(emitter, module->allows_divergent_subgroups ? "diagnostic(off, subgroup_uniformity);\n" : "");
            break;
        }
    }
    add(emitter, module->allows_divergent_derivatives ? "diagnostic(off, derivative_uniformity);\n" : "");
}

void wgsl_emit(Module *module) {
    Emitter emitter = {.module = module, .out = {.arena = module->arena}};
    const Node *entry = module->entry[module->interface->is_render ? STAGE_FRAGMENT : STAGE_COMPUTE];
    mark(&emitter, entry->name_at);
    emit_directives(&emitter);
    for (size_t i = 0; i < module->ordered.count; i++) {
        if (module->ordered.items[i]->global->is_reached) {
            emit_statement(&emitter, module->ordered.items[i]);
        }
    }
    mark(&emitter, entry->name_at);
    add(&emitter, text_string(&module->helpers));
    module->program->code = text_string(&emitter.out);
    module->details->code = (Source){"(translated)", module->program->code, (uint32_t)emitter.out.length};
}

Span wgsl_origin(const WgslProgram *program, uint32_t line, uint32_t column) {
    const WgslDetails *details = program->details;
    uint32_t offset = source_span_at(&details->code, line, column).offset;
    size_t index = 0;
    while (index + 1 < details->marks.count && details->marks.items[index + 1].offset <= offset) {
        index++;
    }
    return details->marks.items[index].at;
}
