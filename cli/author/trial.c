#include "author/trial.h"

#include "commands/author.h"
#include "program.h"
#include "session.h"

#include <png.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TRIAL_SECONDS = 300, MAX_REPORT_BYTES = 8000, BLANK_LEVELS = 3 };

// Runs in the folder, so that messages show the service no path of the user's.
static int run_orrery(const char *const *words, const char *folder, FILE *output) {
    char *program = program_beside("orrery");
    pid_t child = fork();
    if (!child) {
        if (!chdir(folder) && dup2(fileno(output), STDOUT_FILENO) >= 0 &&
            dup2(fileno(output), STDERR_FILENO) >= 0) {
            alarm(MAX_TRIAL_SECONDS);
            execv(program, (char *const *)words);
        }
        _exit(127);
    }
    free(program);
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

// Errors come last, after whatever a shader printed.
static char *tail_of(FILE *output) {
    char bytes[MAX_REPORT_BYTES];
    if (fseek(output, -(long)sizeof bytes, SEEK_END)) {
        rewind(output);
    }
    size_t size = fread(bytes, 1, sizeof bytes, output);
    return format_text("%.*s", (int)size, bytes);
}

static bool is_blank(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path)) {
        return false;
    }
    image.format = PNG_FORMAT_RGB;
    size_t size = (size_t)3 * image.width * image.height;
    unsigned char *pixels = must_have(malloc(size));
    bool blank = png_image_finish_read(&image, NULL, pixels, 0, NULL);
    for (size_t i = 3; blank && i < size; i++) {
        blank = abs(pixels[i] - pixels[i % 3]) <= BLANK_LEVELS;
    }
    free(pixels);
    return blank;
}

const char *trial_frames(const Arguments *arguments) {
    const char *given = argument_text(arguments, &option_trial_frames);
    return given ? given : "180";
}

Trial trial_run(const Arguments *arguments, const char *folder, bool should_draw) {
    const char *frames = trial_frames(arguments);
    const char *words[20] = {"orrery",  "run",   ".",           "--frames",   frames, "--size",
                             "800x450", "--png", TRIAL_PICTURE, "--patience", "30",   "--find-nan"};
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    const Option *const passed_on[] = {DEVICE_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        if (argument(arguments, passed_on[i])) {
            words[count++] = passed_on[i]->name;
            words[count++] = argument_text(arguments, passed_on[i]);
        }
    }
    char *picture = format_text("%s/%s", folder, TRIAL_PICTURE);
    unlink(picture);
    FILE *output = must_have(tmpfile());
    int status = run_orrery(words, folder, output);
    Trial trial = {.is_clean = status == 0, .report = tail_of(output)};
    fclose(output);
    if (WIFSIGNALED(status)) {
        extend_text(&trial.report, "error: %s\n",
                    WTERMSIG(status) == SIGALRM ? "the run is far too slow; do less work in each frame"
                                                : "the run crashed");
    } else if (trial.is_clean && should_draw && is_blank(picture)) {
        trial.is_clean = false;
        extend_text(&trial.report,
                    "error: the picture is blank\nmend: check that the drawn buffers are written with finite "
                    "places, a size and alpha 1, and that the camera has them in view\n");
    }
    free(picture);
    return trial;
}
