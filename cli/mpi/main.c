// `orrery sweep` over MPI. Rank 0 keeps the file and hands each rank a run as it asks for one. It does its
// own runs on a second thread, so that a long one keeps no other rank waiting.
#include "batch/watchdog.h"
#include "commands/commands.h"
#include "program.h"
#include "sweep/launcher.h"
#include "sweep/results_file.h"
#include "sweep/runner.h"

#include <mpi.h>
#include <pthread.h>
#include <time.h>

// A rank sends its last row, or an empty one, with one of these, and is answered with its next run.
enum { TAG_WANTS_RUN, TAG_LEAVES };
enum { MOST_DEVICES = 64, NAP_NANOSECONDS = 200000 };
#define NO_RUN UINT64_MAX

typedef struct Coordinator {
    Runner *runner;
    ResultsFile results;
    pthread_mutex_t lock; // of `results`
} Coordinator;

static uint64_t exchange_here(Coordinator *coordinator, const char *row, int tag) {
    uint64_t run = NO_RUN;
    pthread_mutex_lock(&coordinator->lock);
    if (*row) {
        results_file_add(&coordinator->results, row);
    }
    bool has_run = tag == TAG_WANTS_RUN && results_file_next(&coordinator->results, &run);
    pthread_mutex_unlock(&coordinator->lock);
    return has_run ? run : NO_RUN;
}

static uint64_t exchange(Coordinator *coordinator, const char *row, int tag) {
    if (coordinator) {
        return exchange_here(coordinator, row, tag);
    }
    uint64_t run = NO_RUN;
    MPI_Sendrecv(row, (int)strlen(row) + 1, MPI_CHAR, 0, tag, &run, 1, MPI_UINT64_T, 0, tag, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return run;
}

// A rank whose device is gone leaves the remaining runs to the others.
static void work(Runner *runner, Coordinator *coordinator) {
    for (const char *row = "";;) {
        uint64_t run = exchange(coordinator, row, runner_ready(runner) ? TAG_WANTS_RUN : TAG_LEAVES);
        if (run == NO_RUN) {
            return;
        }
        row = runner_run(runner, run);
    }
}

static void *work_beside_coordinator(void *coordinator) {
    work(((Coordinator *)coordinator)->runner, coordinator);
    return NULL;
}

// MPI's own waiting would spin on a core that the runs need.
static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

// Returns whether that rank goes on working.
static bool answer_one(Coordinator *coordinator) {
    MPI_Status status;
    int has_come = 0, length = 0;
    while (MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status), !has_come) {
        nap();
    }
    MPI_Get_count(&status, MPI_CHAR, &length);
    char *row = must_have(calloc((size_t)length + 1, 1));
    MPI_Recv(row, length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    uint64_t run = exchange_here(coordinator, row, status.MPI_TAG);
    MPI_Send(&run, 1, MPI_UINT64_T, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD);
    free(row);
    return run != NO_RUN;
}

static bool coordinate(Coordinator *coordinator, int ranks) {
    pthread_t thread;
    bool has_thread = !pthread_create(&thread, NULL, work_beside_coordinator, coordinator);
    for (int working = ranks - 1; working;) {
        working -= !answer_one(coordinator);
    }
    if (has_thread) {
        pthread_join(thread, NULL);
    }
    return results_file_finish(&coordinator->results);
}

// Every rank gets rank 0's.
static int agree(int value) {
    MPI_Request request;
    MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    for (int is_done = 0; MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE), !is_done;) {
        nap();
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return value;
}

// A node's ranks take its GPUs in turn.
static void choose_gpu(Arguments *arguments) {
    MPI_Comm node;
    int rank_on_node = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_on_node);
    MPI_Comm_free(&node);
    if (argument(arguments, &option_gpu) || !rank_on_node) {
        return;
    }
    orr_gpu_info devices[MOST_DEVICES];
    size_t count = orr_gpu_list(&(orr_gpu_desc){.backend = argument_text(arguments, &option_backend)},
                                devices, MOST_DEVICES);
    size_t gpus = 0;
    while (gpus < count && gpus < MOST_DEVICES && !devices[gpus].is_cpu) {
        gpus++;
    }
    if (gpus > 1) {
        char *number = format_text("%zu", (size_t)rank_on_node % gpus);
        arguments_add(arguments, &option_gpu, number);
        free(number);
    }
}

// Rank 0 looks for mistakes first, so that each is reported once.
static Exit prepare(Coordinator *coordinator) {
    Runner *runner = coordinator->runner;
    if (!runner_usage_is_right(runner->arguments)) {
        return EXIT_USAGE;
    }
    const char *path = argument_text(runner->arguments, &option_table);
    return runner_open(runner) && results_file_open(&coordinator->results, runner->sweep, path) ? EXIT_DONE
                                                                                                : EXIT_FAILED;
}

static Exit share_runs(const Arguments *arguments, int rank, int ranks) {
    Runner runner = {.arguments = arguments};
    Coordinator coordinator = {.runner = &runner, .lock = PTHREAD_MUTEX_INITIALIZER};
    watchdog_start(arguments);
    Exit status = agree(rank ? EXIT_DONE : (int)prepare(&coordinator));
    if (status == EXIT_DONE) {
        if (!rank) {
            status = coordinate(&coordinator, ranks) ? EXIT_DONE : EXIT_FAILED;
        } else if (runner_open(&runner)) {
            work(&runner, NULL);
        } else {
            exchange(NULL, "", TAG_LEAVES);
        }
    }
    results_file_release(&coordinator.results);
    runner_close(&runner);
    return agree(status);
}

static Exit refuse_launcher(void) {
    fputs("error: the ranks cannot reach each other: the launcher does not suit the MPI that Orrery was "
          "built with\n"
          "mend: use that MPI's own mpirun, which an installation has in lib/orrery, or srun --mpi=pmi2\n",
          stderr);
    return EXIT_FAILED;
}

// Open MPI's mpirun and `srun --mpi=pmix` speak only PMIx. An MPICH built without it aborts as it starts.
static bool launcher_needs_absent_pmix(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(version, &length);
    return getenv("PMIX_NAMESPACE") && !getenv("PMI_SIZE") && strstr(version, "MPICH configure") &&
           !strstr(version, "pmix");
}

static Exit run(const Arguments *given) {
    if (launcher_needs_absent_pmix()) {
        return refuse_launcher();
    }
    int provided = 0, rank = 0, ranks = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Arguments arguments = {.command = given->command, .words = given->words};
    arguments_parse(&arguments);
    choose_gpu(&arguments);
    Exit status = ranks < launcher_rank_count() ? refuse_launcher() : share_runs(&arguments, rank, ranks);
    arguments_release(&arguments);
    MPI_Finalize();
    return status;
}

int main(int count, char **words) {
    (void)count;
    Command sweep = command_sweep;
    sweep.run = run;
    return program_main((const Command *const[]){&sweep, NULL}, words);
}
