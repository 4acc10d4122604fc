#include "engine/compute/launch.h"
#include "engine/sim/sim.h"

enum { THREAD_SCRIPT, THREAD_ACTION };
enum { COMMANDS_NEVER_REHEARSED = 256 };

static void start(orr_sim *sim, Running running) {
    sim->script.running = running;
    sim->script.commands = 0;
}

void script_start_step(orr_sim *sim) {
    Script *script = &sim->script;
    start(sim, RUNNING_STEP);
    script->has_run = true;
    if (!sim->schema->script) {
        script->next_shader = 0;
        for (size_t i = 0; i < sim->schema->resources.count; i++) {
            resource_swap(&sim->resources[i]);
        }
    } else if (!script->is_mid_pass) {
        lang_start(sim->vm, THREAD_SCRIPT, lang_pinned(sim->vm, sim->schema->script), NULL, 0);
    }
}

void script_start_action(orr_sim *sim, LangPin function, LangValue argument) {
    start(sim, RUNNING_ACTION);
    lang_start(sim->vm, THREAD_ACTION, lang_pinned(sim->vm, function), &argument, 1);
}

orr_status script_count_command(orr_sim *sim, Span at, bool *skip) {
    Script *script = &sim->script;
    if (script->commands >= MAX_COMMANDS_IN_STEP) {
        diag_error(sim_diags(sim), at, "the script has made %d dispatches and copies without a `yield`",
                   MAX_COMMANDS_IN_STEP);
        diag_mend(sim_diags(sim), "put `yield;` inside the loop; without one, a readback never changes");
        return ORR_FAILED;
    }
    *skip = script->is_rehearsing;
    script->wants_rehearsal =
        !*skip && script->commands > COMMANDS_NEVER_REHEARSED + 2 * script->commands_known_to_end;
    return script->wants_rehearsal ? ORR_WAITING : ORR_OK;
}

static orr_status run_each_shader(orr_sim *sim) {
    for (size_t *next = &sim->script.next_shader; *next < sim->schema->shaders.count; ++*next) {
        Shader *shader = &sim->shaders[*next];
        Launch launch = launch_default(sim, shader, shader->schema->at);
        orr_status status = shader->schema->interface.is_render ? ORR_OK : dispatch(sim, &launch);
        if (status != ORR_OK) {
            return status;
        }
    }
    return ORR_OK;
}

// Nothing that a script can see changes within a step, so the rehearsal goes exactly as the real run will.
static orr_status rehearse(orr_sim *sim, unsigned thread) {
    Script *script = &sim->script;
    orr_status status = readbacks_await(sim);
    if (status != ORR_OK) {
        return status;
    }
    uniforms_notice_stores(sim);
    Text saved = {.arena = &sim->scratch};
    lang_save(sim->vm, &saved);
    uint32_t commands = script->commands;
    script->is_rehearsing = true;
    LangOutcome outcome = lang_resume(sim->vm, thread);
    script->is_rehearsing = false;
    script->commands_known_to_end = script->commands;
    script->commands = commands;
    return status_of(outcome != LANG_FAILED && lang_restore(sim->vm, saved.bytes, saved.length));
}

static orr_status run_thread(orr_sim *sim, unsigned thread) {
    Script *script = &sim->script;
    LangOutcome outcome;
    while ((outcome = lang_resume(sim->vm, thread)) == LANG_BLOCKED) {
        orr_status status = script->wants_rehearsal ? rehearse(sim, thread) : ORR_WAITING;
        script->wants_rehearsal = false;
        if (status != ORR_OK) {
            return status;
        }
    }
    if (outcome == LANG_YIELDED && thread == THREAD_ACTION) {
        diag_error(sim_diags(sim), lang_resting_place(sim->vm, thread),
                   "only the script can `yield`, not `init` or an action");
        diag_mend(sim_diags(sim),
                  "set a variable here, and let the script do the work that takes several frames");
        return ORR_FAILED;
    }
    if (thread == THREAD_SCRIPT) {
        script->is_mid_pass = outcome == LANG_YIELDED;
    }
    return status_of(outcome != LANG_FAILED);
}

orr_status script_resume(orr_sim *sim) {
    Script *script = &sim->script;
    orr_status status = script->running == RUNNING_ACTION ? run_thread(sim, THREAD_ACTION)
                        : sim->schema->script             ? run_thread(sim, THREAD_SCRIPT)
                                                          : run_each_shader(sim);
    if (status == ORR_OK) {
        script->running = RUNNING_NOTHING;
    }
    return status;
}
