// Each `print` and `assert` becomes a call of a function of its own, which appends a record to the log.
#include "wgsl/lower/log.h"

#include "wgsl/lower/lower.h"

static Node *build_logger(Builder builder, const LogSite *site, size_t number) {
    Chain parameters = {0};
    Chain body = {0};
    if (site->is_assert) {
        wgsl_chain(&parameters, wgsl_build_parameter(builder, wgsl_scalar(WGSL_BOOL)));
        wgsl_chain(&body, wgsl_statements(builder, "if $0 { return; }", parameters.last));
    }
    Node *at =
        wgsl_statements(builder, "var at = orrery_log_claim($0, $1, $2, $3, $4); if at == 0u { return; }",
                        wgsl_u32(builder, site->is_assert ? LOG_ASSERTS_CLAIMED : LOG_PRINTS_CLAIMED),
                        wgsl_u32(builder, site->is_assert ? LOG_ASSERTS_START : LOG_PRINTS_START),
                        wgsl_u32(builder, site->is_assert ? LOG_PRINTS_START : LOG_WORDS),
                        wgsl_u32(builder, wgsl_record_words(site)), wgsl_u32(builder, number));
    wgsl_chain(&body, at);
    for (size_t i = 0; i < site->values.count; i++) {
        const WgslType *type = site->values.items[i];
        wgsl_chain(&parameters, wgsl_build_parameter(builder, type));
        for (uint64_t part = 0; part < wgsl_width(type); part++) {
            const char *pattern = wgsl_is_scalar(type) ? "$0 = orrery_log_value($0, $1);"
                                                       : "$0 = orrery_log_value($0, $1[$2]);";
            wgsl_chain(&body,
                       wgsl_statements(builder, pattern, at, parameters.last, wgsl_u32(builder, part)));
        }
    }
    return wgsl_build_function(builder, "log", parameters.first, NULL, body.first);
}

static void lower(Node *call, void *context) {
    Module *module = context;
    if (call->kind != NODE_CALL || !call->builtin || call->builtin->rule != RULE_LOG) {
        return;
    }
    LogSite site = {.at = call->at, .is_assert = same(call->text, "assert")};
    Node **link = site.is_assert ? &call->kid[0]->next : &call->kid[0];
    if (*link && (*link)->kind == NODE_STRING) {
        site.format = wgsl_detach(link)->text;
    }
    EACH (value, *link) {
        LIST_ADD(module->arena, site.values, value->type);
    }
    LIST_ADD(module->arena, module->details->sites, site);
    call->builtin = NULL;
    call->declaration = build_logger((Builder){module, call->at}, &site, module->details->sites.count);
}

void wgsl_lower_log(Module *module) {
    wgsl_walk(module->functions, lower, module);
    wgsl_survey(module);
}
