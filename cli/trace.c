#include "trace.h"

#include <math.h>

enum { PROCESS = 1, TRACK_GPU = 2, TRACK_HOST = 3 };

const char *task_kind_name(orr_task_kind kind) {
    static const char *const names[] = {[ORR_TASK_COMPUTE] = "compute",
                                        [ORR_TASK_COPY] = "copy",
                                        [ORR_TASK_CLEAR] = "clear",
                                        [ORR_TASK_RENDER] = "render",
                                        [ORR_TASK_DRAWING] = "drawing"};
    return names[kind];
}

static void write_event(Trace *trace, const char *before, json_t *event) {
    fputs(before, orr_output_stream(trace->output));
    json_dumpf(must_have(event), orr_output_stream(trace->output), JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static json_t *naming(const char *what, int track, const char *name) {
    return json_pack("{ss ss si si s{so}}", "ph", "M", "name", what, "pid", PROCESS, "tid", track, "args",
                     "name", json_text(name));
}

bool trace_open(Trace *trace, const char *path, const char *title) {
    *trace = (Trace){.output = orr_output_open(path)};
    if (trace->output) {
        write_event(trace, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n",
                    naming("process_name", TRACK_GPU, title));
        write_event(trace, ",\n", naming("thread_name", TRACK_GPU, "GPU"));
        write_event(trace, ",\n", naming("thread_name", TRACK_HOST, "Host, recording"));
    }
    return trace->output;
}

static void write_slice(Trace *trace, const orr_task *task, int track, int64_t start, int64_t end) {
    write_event(trace, ",\n",
                json_pack("{ss so ss si si sf sf s{sI sI}}", "ph", "X", "name", json_text(task->name), "cat",
                          task_kind_name(task->kind), "pid", PROCESS, "tid", track, "ts", (double)start / 1e3,
                          "dur", (double)(end - start) / 1e3, "args", "frame", (json_int_t)task->frame,
                          "line", (json_int_t)task->line));
}

static int64_t nanoseconds(double seconds) {
    return llround(seconds * 1e9);
}

void trace_add(Trace *trace, const orr_task *task) {
    trace->host_start = trace->tasks ? trace->host_start : task->host_start;
    if (trace->tasks++ >= TRACE_MAX_TASKS) {
        return;
    }
    // The format allows no overlap within a track, which some GPUs' passes have.
    int64_t start = nanoseconds(task->gpu_start), end = nanoseconds(task->gpu_start + task->gpu_seconds);
    start = start > trace->gpu_end ? start : trace->gpu_end;
    trace->gpu_end = end > start ? end : start;
    write_slice(trace, task, TRACK_GPU, start, trace->gpu_end);
    double host_start = task->host_start - trace->host_start;
    write_slice(trace, task, TRACK_HOST, nanoseconds(host_start),
                nanoseconds(host_start + task->host_seconds));
}

bool trace_commit(Trace *trace) {
    orr_output *output = trace->output;
    trace->output = NULL;
    fputs("\n]}\n", orr_output_stream(output));
    return orr_output_commit(output);
}
