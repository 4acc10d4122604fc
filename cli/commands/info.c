#include "commands/commands.h"
#include "session.h"

enum { MOST_LISTED = 64 };

// Only an attempt to open a device tells why there is none.
static void explain_absence(const orr_gpu_desc *desc) {
    orr_gpu *gpu = must_have(orr_gpu_create(desc));
    fprintf(stderr, "error: %s\n", orr_gpu_error(gpu) ? orr_gpu_error(gpu) : "found no device");
    orr_gpu_destroy(gpu);
}

static Exit run(const Arguments *arguments) {
    orr_gpu_info devices[MOST_LISTED];
    orr_gpu_desc desc = {.backend = argument_text(arguments, &option_backend)};
    size_t count = orr_gpu_list(&desc, devices, MOST_LISTED);
    count = count < MOST_LISTED ? count : MOST_LISTED;
    if (argument(arguments, &option_json)) {
        json_t *list = json_array();
        for (size_t i = 0; i < count; i++) {
            json_array_append_new(list, device_json(&devices[i]));
        }
        print_json(json_pack("{ss so so}", "version", orr_version(), "devices", list, "warning",
                             json_text(count && *devices[0].warning ? devices[0].warning : NULL)));
    } else {
        for (size_t i = 0; i < count; i++) {
            const orr_gpu_info *device = &devices[i];
            printf("%zu  %s%s\n   %s, %s, %s; buffers up to %.0f MiB\n", i, device->name,
                   i ? "" : "  (default)", device->is_cpu ? "CPU" : "GPU", device->backend, device->driver,
                   (double)device->max_buffer_bytes / (1 << 20));
        }
    }
    if (!count) {
        explain_absence(&desc);
    } else if (*devices[0].warning) {
        fprintf(stderr, "warning: %s\n", devices[0].warning);
    }
    return count ? EXIT_DONE : EXIT_FAILED;
}

const Command command_info = {
    .name = "info",
    .summary = "List the GPUs, best first",
    .options = OPTIONS(&option_backend, &option_json),
    .examples = EXAMPLES({"", "Find the number to give to --gpu"}),
    .run = run,
};
