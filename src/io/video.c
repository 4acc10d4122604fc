// Pictures down a pipe to ffmpeg.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for pipe2 and environ
#include "io/track.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

// Browsers slow a faster GIF down to 10 pictures a second; and a system limits the length of an argument.
enum { FASTEST_GIF = 50, LONGEST_COMMENT = 100000, QUOTED_BYTES = 600 };

typedef struct Video {
    orr_canvas canvas;
    orr_output *output;
    FILE *pipe, *log;
    pid_t process;
} Video;

typedef LIST(char *) Words;

static void add_words(Arena *arena, Words *words, const char *spaced) {
    for (size_t length; *spaced; spaced += length + (spaced[length] == ' ')) {
        length = strcspn(spaced, " ");
        LIST_ADD(arena, *words, arena_copy(arena, spaced, length));
    }
}

static char **command_line(Track *track, bool is_gif) {
    const Video *video = track->state;
    Arena *arena = track->arena;
    double fps = track->desc.fps > 0 ? track->desc.fps : is_gif ? 25 : 60;
    Text rate = {.arena = arena};
    text_add_number(&rate, fps);
    Words words = {0};
    add_words(
        arena, &words,
        arena_format(arena,
                     "ffmpeg -loglevel error -y -f rawvideo -pix_fmt rgba -s %ux%u -framerate %s -i pipe:0",
                     video->canvas.width, video->canvas.height, text_string(&rate)));
    // One palette for a whole GIF would have ffmpeg hold every picture in memory.
    add_words(
        arena, &words,
        is_gif
            ? "-filter_complex split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif"
            : "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709,format=yuv420p "
              "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 "
              "-movflags +faststart -f mp4");
    const char *origin = orr_sim_origin_json(track->sim);
    track->needs_sidecar = is_gif || strlen(origin) > LONGEST_COMMENT;
    if (!track->needs_sidecar) {
        add_words(arena, &words, "-metadata");
        LIST_ADD(arena, words, (char *)arena_format(arena, "comment=%s", origin));
    }
    LIST_ADD(arena, words, (char *)arena_format(arena, "file:%s", output_present_path(video->output)));
    LIST_ADD(arena, words, NULL);
    return words.items;
}

// Out of reach of Ctrl-C and a scheduler's SIGTERM, so that it finishes the film. Returns an errno.
static int spawn(Video *video, char **words) {
    int ends[2];
    if (!(video->log = tmpfile()) || pipe2(ends, O_CLOEXEC)) {
        return errno;
    }
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(video->log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(video->log), STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t process;
    int error = posix_spawnp(&process, words[0], &files, &attributes, words, environ);
    video->process = error ? 0 : process;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    if (!(video->pipe = fdopen(ends[1], "wb"))) {
        close(ends[1]);
        return ENOMEM;
    }
    setbuf(video->pipe, NULL); // NOLINT(bugprone-unsafe-functions): it cannot fail before the first write
    return error;
}

static bool refuse(Track *track, const char *fault, const char *mend) {
    diag_error(sim_diags(track->sim), (Span){0}, "cannot write `%s`: %s", track->desc.path, fault);
    diag_mend(sim_diags(track->sim), "%s", mend);
    return false;
}

static bool open_video(Track *track) {
    Diags *diags = sim_diags(track->sim);
    bool is_gif = !strcasecmp(path_ending(track->desc.path), ".gif");
    if ((!is_gif && strcasecmp(path_ending(track->desc.path), ".mp4") != 0) ||
        path_is_stream(track->desc.path)) {
        return refuse(track, "a video is a file that ends in .mp4 or .gif", "give it such a name");
    }
    if (is_gif && track->desc.fps > FASTEST_GIF) {
        return refuse(track, "a GIF shows at most 50 pictures a second",
                      "lower the rate, or write an .mp4 file");
    }
    if (!track_find_canvas(track)) {
        return false;
    }
    if (track->first_frame && !access(track->desc.path, F_OK)) {
        const char *sequel = track_numbered_path(track, track->arena, NULL);
        diag_warning(diags, (Span){0}, "`%s` cannot be continued, so the further pictures go to `%s`",
                     track->desc.path, sequel);
        track->desc.path = sequel;
    }
    Video *video = track->state = ARENA_NEW(track->arena, Video);
    video->canvas = orr_sim_canvas(track->sim, track->desc.canvas);
    if (!is_gif && (video->canvas.width | video->canvas.height) & 1) {
        diag_warning(diags, (Span){0}, "MP4 needs even sides, so `%s` is cut from %ux%u to %ux%u",
                     track->desc.path, video->canvas.width, video->canvas.height, video->canvas.width & ~1U,
                     video->canvas.height & ~1U);
    }
    if (!(video->output = orr_output_open(track->desc.path))) {
        return track_cannot_write(track, track->desc.path);
    }
    int error = spawn(video, command_line(track, is_gif));
    return !error ||
           refuse(track, arena_format(track->arena, "ffmpeg cannot be started: %s", strerror(error)),
                  "install ffmpeg and put it on the PATH, or save the pictures as PNG files");
}

static bool plan(Track *track, Job *job) {
    const Video *video = track->state;
    orr_canvas canvas = orr_sim_canvas(track->sim, track->desc.canvas);
    job->stream = video->pipe;
    job->encode = job_write_source;
    track_add_source(track, job);
    return (canvas.width == video->canvas.width && canvas.height == video->canvas.height) ||
           refuse(track, "its canvas has changed size", "begin another video after resizing");
}

// Returns its status as waitpid gives it.
static int await_ffmpeg(Video *video) {
    int status = 0;
    while (video->process && waitpid(video->process, &status, 0) < 0 && errno == EINTR) {
    }
    video->process = 0;
    return status;
}

static bool report_death(Track *track, int status) {
    const Video *video = track->state;
    char said[QUOTED_BYTES + 1] = {0};
    ssize_t length = pread(fileno(video->log), said, QUOTED_BYTES, 0);
    while (length > 0 && said[length - 1] == '\n') {
        said[--length] = '\0';
    }
    return diag_error(sim_diags(track->sim), (Span){0}, "cannot write `%s`: ffmpeg stopped with %s %d%s%s",
                      track->desc.path, WIFSIGNALED(status) ? "signal" : "status",
                      WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), *said ? ": " : "", said);
}

// The pipe has broken, so ffmpeg has ended or is about to.
static bool explain(Track *track, const Job *job) {
    (void)job;
    return report_death(track, await_ffmpeg(track->state));
}

static bool close_video(Track *track) {
    Video *video = track->state;
    if (!track->has_taken) {
        return true;
    }
    fclose(video->pipe);
    video->pipe = NULL;
    int status = await_ffmpeg(video);
    if (status || lseek(fileno(orr_output_stream(video->output)), 0, SEEK_END) <= 0) {
        return report_death(track, status);
    }
    orr_output *output = video->output;
    video->output = NULL;
    return orr_output_commit(output) || track_cannot_write(track, track->desc.path);
}

static void release(Track *track) {
    Video *video = track->state;
    if (video->process) {
        kill(video->process, SIGKILL);
        await_ffmpeg(video);
    }
    if (video->pipe) {
        fclose(video->pipe);
    }
    if (video->log) {
        fclose(video->log);
    }
    if (video->output) {
        orr_output_abandon(video->output);
    }
}

const Format format_video = {.is_continuous = true,
                             .open = open_video,
                             .plan = plan,
                             .explain = explain,
                             .close = close_video,
                             .release = release};
