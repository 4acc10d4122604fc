#include "engine/inspect/profiler.h"

#include "engine/inspect/timer.h"
#include "engine/sim/sim.h"

// One lane is filled while the others travel. Its upper half is room for a picture's render shaders.
enum { LANES = 3, LANE_PASSES = 2048, FULL_LANE = LANE_PASSES / 2 };

// What one task of one place in the script has in common from call to call.
typedef struct Site {
    size_t timing;
    const char *file;
    uint32_t line;
} Site;

// A compute task is one pass. Any other lies between two marks.
typedef struct Stretch {
    const Site *site;
    uint32_t first, last; // passes
    bool continues;       // the one before an interruption, and so is no new call
    uint64_t frame;
    double host_start, host_seconds;
} Stretch;

typedef struct Lane {
    Timer timer;
    LIST(Stretch) stretches;
} Lane;

typedef struct Profiler {
    orr_profile_desc desc;
    Lane lanes[LANES];
    uint64_t sent, taken; // lanes
    Stretch open;
    const Site *interrupted;
    Map sites, timings_by_name;
    LIST(orr_timing) timings;
    uint64_t first_tick;
    double empty_seconds; // over all lanes taken
} Profiler;

static Lane *filling(Profiler *profiler) {
    return &profiler->lanes[profiler->sent % LANES];
}

static double now(const Profiler *profiler) {
    return profiler->desc.now ? profiler->desc.now(profiler->desc.context) : 0;
}

static size_t timing_of(orr_sim *sim, Task task) {
    Profiler *profiler = sim->profiler;
    const uintptr_t key[] = {task.kind, (uintptr_t)task.name, (uintptr_t)task.target};
    size_t *index = map_get(&profiler->timings_by_name, key, sizeof key);
    if (!index) {
        index = ARENA_NEW(&sim->arena, size_t);
        *index = profiler->timings.count;
        map_put(&profiler->timings_by_name, key, sizeof key, index);
        const char *name =
            task.target ? arena_format(&sim->arena, "%s to %s", task.name, task.target) : task.name;
        LIST_ADD(&sim->arena, profiler->timings, (orr_timing){.kind = task.kind, .name = name});
    }
    return *index;
}

static const Site *site_of(orr_sim *sim, Task task) {
    const uintptr_t key[] = {task.kind, (uintptr_t)task.name, (uintptr_t)task.target, task.at.offset};
    Site *site = map_get(&sim->profiler->sites, key, sizeof key);
    if (!site) {
        site = ARENA_NEW(&sim->arena, Site);
        site->timing = timing_of(sim, task);
        site->file = task.at.source ? task.at.source->path : NULL;
        site->line = task.at.source ? span_position(task.at).line : 0;
        map_put(&sim->profiler->sites, key, sizeof key, site);
    }
    return site;
}

static void open_stretch(orr_sim *sim, const Site *site, uint32_t pass, bool continues) {
    Profiler *profiler = sim->profiler;
    // A picture is of the frame that has just ended.
    bool is_picture = profiler->timings.items[site->timing].kind >= ORR_TASK_RENDER && sim->clock.frames;
    profiler->open = (Stretch){.site = site,
                               .first = pass,
                               .continues = continues,
                               .frame = sim->clock.frames - is_picture,
                               .host_start = now(profiler)};
}

static void close_stretch(orr_sim *sim, uint32_t pass) {
    Profiler *profiler = sim->profiler;
    profiler->open.last = pass;
    profiler->open.host_seconds = now(profiler) - profiler->open.host_start;
    Lane *lane = filling(profiler);
    LIST_ADD(&sim->arena, lane->stretches, profiler->open);
    profiler->open.site = NULL;
}

void profiler_begin(orr_sim *sim, Task task) {
    if (!sim->profiler) {
        return;
    }
    Timer *timer = &filling(sim->profiler)->timer;
    uint32_t pass =
        (task.kind == ORR_TASK_COMPUTE ? timer_next_pass : timer_mark)(timer, &sim->batch.commands);
    open_stretch(sim, site_of(sim, task), pass, false);
}

void profiler_end(orr_sim *sim) {
    Profiler *profiler = sim->profiler;
    if (!profiler) {
        return;
    }
    if (profiler->timings.items[profiler->open.site->timing].kind == ORR_TASK_COMPUTE) {
        gpu_cmd_end_pass(&sim->batch.commands);
        close_stretch(sim, profiler->open.first);
    } else {
        close_stretch(sim, timer_mark(&filling(profiler)->timer, &sim->batch.commands));
    }
}

static void switch_within_pass(orr_sim *sim, const Site *site, bool continues) {
    GpuRenderPass rest = gpu_cmd_suspend_render(&sim->batch.commands);
    uint32_t mark = timer_mark(&filling(sim->profiler)->timer, &sim->batch.commands);
    close_stretch(sim, mark);
    open_stretch(sim, site, mark, continues);
    gpu_cmd_begin_render(&sim->batch.commands, &rest);
}

bool profiler_interrupt(orr_sim *sim, Task task) {
    // Two marks for this task, one to end the picture, and one to end the lane.
    if (!sim->profiler || filling(sim->profiler)->timer.passes + 4 > LANE_PASSES) {
        return false;
    }
    sim->profiler->interrupted = sim->profiler->open.site;
    switch_within_pass(sim, site_of(sim, task), false);
    return true;
}

void profiler_resume(orr_sim *sim) {
    switch_within_pass(sim, sim->profiler->interrupted, true);
}

static void take_stretch(Profiler *profiler, const Timer *timer, const Stretch *stretch,
                         const PassTicks *ticks) {
    bool is_pass = stretch->first == stretch->last;
    uint64_t from = is_pass ? ticks[stretch->first].begin : ticks[stretch->first].end;
    uint64_t to = is_pass ? ticks[stretch->last].end : ticks[stretch->last].begin;
    profiler->first_tick = profiler->first_tick ? profiler->first_tick : from;
    orr_timing *timing = &profiler->timings.items[stretch->site->timing];
    orr_task task = {.kind = timing->kind,
                     .name = timing->name,
                     .file = stretch->site->file,
                     .line = stretch->site->line,
                     .frame = stretch->frame,
                     .gpu_start = timer_seconds(timer, profiler->first_tick, from),
                     .gpu_seconds = timer_seconds(timer, from, to),
                     .host_start = stretch->host_start,
                     .host_seconds = stretch->host_seconds};
    timing->calls += !stretch->continues;
    timing->gpu_seconds += task.gpu_seconds;
    timing->host_seconds += task.host_seconds;
    if (profiler->desc.task) {
        profiler->desc.task(profiler->desc.context, &task);
    }
}

static orr_status take_lanes(orr_sim *sim, Profiler *profiler) {
    gpu_poll(sim->gpu);
    for (; profiler->taken < profiler->sent; profiler->taken++) {
        Lane *lane = &profiler->lanes[profiler->taken % LANES];
        if (gpu_status(sim->gpu, lane->timer.staging, NULL) == GPU_PENDING) {
            return ORR_WAITING;
        }
        const PassTicks *ticks = batch_fetched(sim, lane->timer.staging);
        if (!ticks) {
            return ORR_FAILED;
        }
        for (size_t i = 0; i < lane->stretches.count; i++) {
            take_stretch(profiler, &lane->timer, &lane->stretches.items[i], ticks);
        }
        PassTicks empty = ticks[lane->timer.passes - 1];
        profiler->empty_seconds += timer_seconds(&lane->timer, empty.begin, empty.end);
        lane->stretches.count = 0;
        timer_rewind(&lane->timer);
    }
    return ORR_OK;
}

// A lane ends with a mark, which shows what a pass takes that does nothing.
static bool send_lane(orr_sim *sim, Profiler *profiler, uint32_t least_passes) {
    Timer *timer = &filling(profiler)->timer;
    if (timer->is_reading || timer->passes < least_passes) {
        return true;
    }
    timer_mark(timer, &sim->batch.commands);
    if (!batch_submit(sim)) {
        return false;
    }
    timer_fetch(timer, &sim->batch.commands);
    profiler->sent++;
    return true;
}

orr_status profiler_admit(orr_sim *sim) {
    Profiler *profiler = sim->profiler;
    if (!profiler) {
        return ORR_OK;
    }
    if (!send_lane(sim, profiler, FULL_LANE) ||
        (filling(profiler)->timer.is_reading && take_lanes(sim, profiler) == ORR_FAILED)) {
        return ORR_FAILED;
    }
    return filling(profiler)->timer.is_reading ? ORR_WAITING : ORR_OK;
}

orr_status profiler_await(orr_sim *sim) {
    if (!sim->profiler) {
        return ORR_OK;
    }
    return send_lane(sim, sim->profiler, 1) ? take_lanes(sim, sim->profiler) : ORR_FAILED;
}

void profiler_release(orr_sim *sim) {
    for (size_t i = 0; sim->profiler && i < LANES; i++) {
        timer_release(&sim->profiler->lanes[i].timer);
    }
}

static orr_status start(orr_sim *sim, void *desc) {
    if (!gpu_limits(sim->gpu)->has_timestamps) {
        return status_of(
            diag_error(sim_diags(sim), (Span){0}, "this device has no timestamps to profile with"));
    }
    if (!sim->profiler) {
        Profiler *profiler = sim->profiler = ARENA_NEW(&sim->arena, Profiler);
        profiler->sites = profiler->timings_by_name = (Map){.arena = &sim->arena};
        for (size_t i = 0; i < LANES; i++) {
            profiler->lanes[i].timer = timer_make(sim->gpu, LANE_PASSES);
        }
    }
    sim->profiler->desc = desc ? *(const orr_profile_desc *)desc : (orr_profile_desc){0};
    return ORR_OK;
}

orr_status orr_sim_start_profile(orr_sim *sim, const orr_profile_desc *desc) {
    return sim_enter_running(sim, start, (void *)desc);
}

orr_profile orr_sim_profile(const orr_sim *sim) {
    const Profiler *profiler = sim->profiler;
    if (!profiler || !profiler->taken) {
        return (orr_profile){0};
    }
    return (orr_profile){.timings = profiler->timings.items,
                         .timing_count = profiler->timings.count,
                         .empty_pass_seconds = profiler->empty_seconds / (double)profiler->taken};
}
