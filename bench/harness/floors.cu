// usage: floors graph FRAMES_PER_PASS WAITS_EACH_PASS FRAMES REPEATS SOURCE... (one source for each dispatch)
//        floors copy BYTES
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr unsigned SIDE = 128, CELLS = SIDE * SIDE, FIRST_SOURCE = 5;

__global__ void relax(float source, const float *before, float *after, float *centre) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i % SIDE, y = i / SIDE;
    if (x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1) {
        return;
    }
    float value = 0.25f * (before[i - 1] + before[i + 1] + before[i - SIDE] + before[i + SIDE]) + 0.001f * source;
    after[i] = value;
    if (x == SIDE / 2 && y == SIDE / 2) {
        *centre = value;
    }
}

// A pass of relax.wgsl as one CUDA graph, replayed. Prints stretches as bench/runner.c does.
static int replay_graph(int argc, char **argv) {
    int frames_per_pass = atoi(argv[1]), waits = atoi(argv[2]), frames = atoi(argv[3]), repeats = atoi(argv[4]);
    float *memory, *centre;
    cudaMalloc(&memory, (2 * CELLS + 1) * sizeof(float));
    cudaMemset(memory, 0, (2 * CELLS + 1) * sizeof(float));
    cudaMallocHost(&centre, sizeof(float));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t pass;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (unsigned i = 0; i < argc - FIRST_SOURCE; i++) {
        relax<<<CELLS / 64, 64, 0, stream>>>(atof(argv[FIRST_SOURCE + i]), memory + i % 2 * CELLS,
                                             memory + (i + 1) % 2 * CELLS, memory + 2 * CELLS);
    }
    cudaMemcpyAsync(centre, memory + 2 * CELLS, sizeof(float), cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&pass, graph, nullptr, nullptr, 0);

    for (int stretch = 0; stretch <= repeats; stretch++) {
        auto start = std::chrono::steady_clock::now();
        for (int left = stretch == 0 ? 1 : frames / frames_per_pass; left > 0; left--) {
            cudaGraphLaunch(pass, stream);
            if ((waits || left == 1) && cudaStreamSynchronize(stream) != cudaSuccess) {
                return 1;
            }
        }
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        printf("{\"frames\": %d, \"seconds\": %.9f, \"readback\": {\"Readback\": {\"centre\": %.9g}}}\n",
               frames_per_pass + stretch * frames, seconds.count(), *centre);
    }
    return 0;
}

// Prints the seconds that one copy takes, after a stretch of warm-up.
static int time_copy(size_t bytes) {
    constexpr int COPIES = 100;
    char *from, *to, last = 0;
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaMemset(from, 7, bytes);
    std::chrono::duration<double> seconds;
    for (int stretch = 0; stretch < 2; stretch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < COPIES; i++) {
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice);
        }
        cudaDeviceSynchronize();
        seconds = std::chrono::steady_clock::now() - start;
    }
    cudaMemcpy(&last, to + bytes - 1, 1, cudaMemcpyDeviceToHost);
    printf("%.9f\n", seconds.count() / COPIES);
    return last != 7;
}

int main(int argc, char **argv) {
    return strcmp(argv[1], "copy") == 0 ? time_copy(atoll(argv[2])) : replay_graph(argc - 1, argv + 1);
}
