#include "live/video.h"

#include <pthread.h>
#include <turbojpeg.h>

// Moving pictures must fit through a tunnel; a still one will be looked at closely.
enum { MOVING_QUALITY = 82, STILL_QUALITY = 96, FRAMES_UNTIL_STILL = 6 };

typedef struct Picture {
    unsigned char *pixels;
    size_t capacity, filled;
    uint32_t width, height;
    bool is_still;
} Picture;

// Pictures change hands by swapping, so neither thread waits while the other works on one.
typedef struct Reel {
    orr_download *download;
    uint32_t version; // of the latest capture; 0 for none
    uint32_t frames_unchanged;
    Picture arriving, ready;
    bool has_ready;
} Reel;

struct Video {
    Hub *hub;
    pthread_t encoder;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_stopping;
    Reel reels[MAX_CANVASES];
};

static void swap(Picture *a, Picture *b) {
    Picture held = *a;
    *a = *b;
    *b = held;
}

// Waits for a picture, looking at the canvases in turn. Returns false when it is time to stop.
static bool take_ready(Video *video, size_t *canvas, Picture *picture) {
    bool found = false;
    pthread_mutex_lock(&video->lock);
    while (!found && !video->is_stopping) {
        for (size_t i = 0; i < MAX_CANVASES && !found; i++) {
            *canvas = (*canvas + 1) % MAX_CANVASES;
            found = video->reels[*canvas].has_ready;
        }
        if (found) {
            swap(picture, &video->reels[*canvas].ready);
            video->reels[*canvas].has_ready = false;
        } else {
            pthread_cond_wait(&video->changed, &video->lock);
        }
    }
    pthread_mutex_unlock(&video->lock);
    return found;
}

static void *encode_pictures(void *context) {
    Video *video = context;
    tjhandle compressor = must_have(tjInitCompress());
    Picture picture = {0};
    for (size_t canvas = 0; take_ready(video, &canvas, &picture);) {
        unsigned char *jpeg = NULL;
        unsigned long size = 0;
        if (!tjCompress2(compressor, picture.pixels, (int)picture.width, 0, (int)picture.height, TJPF_RGBX,
                         &jpeg, &size, picture.is_still ? TJSAMP_444 : TJSAMP_420,
                         picture.is_still ? STILL_QUALITY : MOVING_QUALITY, 0)) {
            hub_publish(video->hub, CHANNEL_PICTURES + canvas, jpeg, size);
        }
        tjFree(jpeg);
    }
    free(picture.pixels);
    tjDestroy(compressor);
    return NULL;
}

Video *video_start(Hub *hub) {
    Video *video = must_have(calloc(1, sizeof *video));
    video->hub = hub;
    pthread_mutex_init(&video->lock, NULL);
    pthread_cond_init(&video->changed, NULL);
    return must_have(pthread_create(&video->encoder, NULL, encode_pictures, video) ? NULL : video);
}

void video_stop(Video *video) {
    pthread_mutex_lock(&video->lock);
    video->is_stopping = true;
    pthread_cond_signal(&video->changed);
    pthread_mutex_unlock(&video->lock);
    pthread_join(video->encoder, NULL);
    for (size_t i = 0; i < MAX_CANVASES; i++) {
        free(video->reels[i].arriving.pixels);
        free(video->reels[i].ready.pixels);
    }
    pthread_cond_destroy(&video->changed);
    pthread_mutex_destroy(&video->lock);
    free(video);
}

static bool is_free(Video *video, const Reel *reel) {
    pthread_mutex_lock(&video->lock);
    bool has_ready = reel->has_ready;
    pthread_mutex_unlock(&video->lock);
    return !reel->download && !has_ready;
}

static void begin(Reel *reel, orr_sim *sim, size_t index) {
    orr_canvas canvas = orr_sim_canvas(sim, index);
    Picture *picture = &reel->arriving;
    size_t size = (size_t)canvas.width * canvas.height * 4;
    if (size > picture->capacity) {
        free(picture->pixels);
        *picture = (Picture){.pixels = must_have(malloc(size)), .capacity = size};
    }
    picture->filled = 0;
    picture->width = canvas.width;
    picture->height = canvas.height;
    picture->is_still = reel->frames_unchanged > 0;
    reel->download = orr_download_begin(sim, &(orr_download_desc){.canvas = index});
}

void video_capture(Video *video, orr_sim *sim, uint32_t version) {
    size_t count = hub_wants_pictures(video->hub) ? orr_sim_canvas_count(sim) : 0;
    for (size_t i = 0; i < count && i < MAX_CANVASES; i++) {
        Reel *reel = &video->reels[i];
        if (!is_free(video, reel)) {
            continue;
        }
        reel->frames_unchanged = reel->version == version ? reel->frames_unchanged + 1 : 0;
        reel->version = version;
        if (!reel->frames_unchanged || reel->frames_unchanged == FRAMES_UNTIL_STILL) {
            begin(reel, sim, i);
        }
    }
}

static void end_download(Reel *reel) {
    orr_download_end(reel->download);
    reel->download = NULL;
}

static void collect(Video *video, Reel *reel) {
    Picture *picture = &reel->arriving;
    const void *bytes;
    size_t size;
    orr_status status;
    while ((status = orr_download_next(reel->download, &bytes, &size)) == ORR_OK && size) {
        memcpy(picture->pixels + picture->filled, bytes, size);
        picture->filled += size;
    }
    if (status == ORR_OK) {
        pthread_mutex_lock(&video->lock);
        swap(picture, &reel->ready);
        reel->has_ready = true;
        pthread_cond_signal(&video->changed);
        pthread_mutex_unlock(&video->lock);
    }
    if (status != ORR_WAITING) {
        end_download(reel);
    }
}

bool video_collect(Video *video) {
    bool has_more = false;
    for (Reel *reel = video->reels; reel < video->reels + MAX_CANVASES; reel++) {
        if (reel->download) {
            collect(video, reel);
        }
        has_more |= reel->download != NULL;
    }
    return has_more;
}

void video_abandon(Video *video) {
    for (Reel *reel = video->reels; reel < video->reels + MAX_CANVASES; reel++) {
        end_download(reel);
        reel->version = 0;
    }
}
