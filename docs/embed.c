/* Runs a simulation, prints one of its results and saves its picture:
 *     embed examples/pendulum-wave Readback.period picture.png */
#include <orrery/orrery.h>

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: embed FOLDER RESULT PICTURE.png\n", stderr);
        return 2;
    }
    orr_gpu *gpu = orr_gpu_create(NULL);
    orr_sim *sim = orr_sim_open(words[1], NULL);
    double value = 0;
    bool ok = gpu && sim && orr_sim_start(sim, gpu, NULL) == ORR_OK && orr_sim_run(sim, 120) == ORR_OK &&
              orr_sim_get(sim, words[2], &value, 1) && orr_sim_save_png(sim, 0, words[3]) == ORR_OK;
    if (ok) {
        printf("%s = %.7g\n", words[2], value);
    }
    for (const orr_message *message; sim && (message = orr_sim_next_message(sim));) {
        fputs(message->formatted, stderr);
    }
    orr_sim_destroy(sim);
    orr_gpu_destroy(gpu);
    return ok ? 0 : 1;
}
