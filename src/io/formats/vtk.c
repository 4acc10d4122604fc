// A resource for ParaView: one file, or numbered files and the collection that lists them.
#include "io/formats/vtk_file.h"
#include "io/writer/journal.h"

#include <inttypes.h>
#include <strings.h>

typedef struct Vtk {
    VtkLayout layout;
    bool is_series;
    Journal collection;
} Vtk;

static const char *own_ending(const Vtk *vtk) {
    return vtk->layout.is_image ? ".vti" : ".vtu";
}

static bool plan(Track *track, Job *job) {
    const Vtk *vtk = track->state;
    Arena *arena = &job->arena;
    orr_stats stats = orr_sim_stats(track->sim);
    Text time = {.arena = arena};
    text_add_number(&time, stats.time);
    vtk_plan_file(track, job, &vtk->layout, text_string(&time));
    const char *slash = strrchr(job->path, '/');
    job->entry =
        arena_format(arena, "<!-- frame %" PRIu64 " --><DataSet timestep=\"%s\" file=\"%s\"/>\n",
                     stats.all_frames, text_string(&time), xml_escaped(arena, slash ? slash + 1 : job->path));
    track_add_source(track, job);
    return true;
}

static bool written(Track *track, const Job *job) {
    Vtk *vtk = track->state;
    return !vtk->is_series || journal_add(&vtk->collection, job->entry);
}

static bool open_vtk(Track *track) {
    Vtk *vtk = track->state = ARENA_NEW(track->arena, Vtk);
    Diags *diags = sim_diags(track->sim);
    if (!track_find_resource(track) || !vtk_layout(track->arena, track->resource, &vtk->layout, diags)) {
        return false;
    }
    const char *ending = path_ending(track->desc.path);
    vtk->is_series = !strcasecmp(ending, ".pvd");
    if ((!vtk->is_series && strcasecmp(ending, own_ending(vtk)) != 0) || path_is_stream(track->desc.path)) {
        diag_error(diags, (Span){0}, "cannot write `%s`: ParaView goes by a file's ending", track->desc.path);
        diag_mend(diags, "end its name in .pvd for a series, or in %s for `%s` alone", own_ending(vtk),
                  track->resource->name);
        return false;
    }
    track->numbered_ending = vtk->is_series || track->desc.every ? own_ending(vtk) : NULL;
    track->is_numbered_only = !vtk->is_series && track->desc.every;
    return !vtk->is_series ||
           journal_open(
               &vtk->collection, track,
               "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
               "</Collection>\n</VTKFile>\n", NULL);
}

static void release(Track *track) {
    journal_release(&((Vtk *)track->state)->collection);
}

const Format format_vtk = {.open = open_vtk, .plan = plan, .written = written, .release = release};
