// A pass of relax.wgsl as one CUDA graph, replayed. Prints stretches as bench/runner.c does.
// usage: floor FRAMES_PER_PASS WAITS_EACH_PASS FRAMES REPEATS SOURCE... (one source for each dispatch)
#include <chrono>
#include <cstdio>
#include <cstdlib>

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

int main(int argc, char **argv) {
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
}
