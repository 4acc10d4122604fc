#include "live/hub.h"

#include <pthread.h>
#include <time.h>

enum {
    CHANNELS = CHANNEL_PICTURES + MAX_CANVASES,
    HEADER_BYTES = 8,
    COMMAND_BYTES = 32 << 10,
    // Only a write shows that a page has gone, so a quiet stream gets empty records.
    HEARTBEAT_SECONDS = 1,
};

typedef struct Record {
    size_t holders, size;
    uint64_t serial;
    unsigned char bytes[];
} Record;

struct Page {
    Page *next;
    Hub *hub;
    uint64_t id, pictures_allowed, pictures_sent;
    uint64_t serials[CHANNELS]; // of the records that it was last given
    size_t last_picture;
    Record *sending;
    size_t offset;
};

// It lies on the stack of the thread that waits for it.
typedef struct Question {
    struct Question *next;
    const char *name;
    size_t most_rows;
    char *csv;
    bool is_answered;
} Question;

struct Hub {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Record *records[CHANNELS];
    uint64_t serial;
    Page *pages;
    Question *questions;
    bool is_closed;
    char commands[COMMAND_BYTES];
    size_t command_bytes;
};

static Record *record_create(size_t channel, const void *bytes, size_t size) {
    Record *record = must_have(malloc(sizeof *record + HEADER_BYTES + size));
    *record = (Record){.holders = 1, .size = HEADER_BYTES + size};
    uint64_t header = channel | (uint64_t)size << 32;
    for (size_t i = 0; i < HEADER_BYTES; i++) {
        record->bytes[i] = (unsigned char)(header >> 8 * i);
    }
    memcpy(record->bytes + HEADER_BYTES, bytes, size);
    return record;
}

static void record_release(Record *record) {
    if (record && !--record->holders) {
        free(record);
    }
}

static void unlock_and_wake(Hub *hub) {
    pthread_cond_broadcast(&hub->changed);
    pthread_mutex_unlock(&hub->lock);
}

Hub *hub_create(void) {
    Hub *hub = must_have(calloc(1, sizeof *hub));
    pthread_mutex_init(&hub->lock, NULL);
    pthread_cond_init(&hub->changed, NULL);
    return hub;
}

void hub_close(Hub *hub) {
    pthread_mutex_lock(&hub->lock);
    hub->is_closed = true;
    unlock_and_wake(hub);
}

void hub_destroy(Hub *hub) {
    for (size_t i = 0; i < CHANNELS; i++) {
        record_release(hub->records[i]);
    }
    pthread_cond_destroy(&hub->changed);
    pthread_mutex_destroy(&hub->lock);
    free(hub);
}

void hub_publish(Hub *hub, size_t channel, const void *bytes, size_t size) {
    Record *record = record_create(channel, bytes, size);
    pthread_mutex_lock(&hub->lock);
    Record *last = hub->records[channel];
    bool is_same = last && last->size == record->size && !memcmp(last->bytes, record->bytes, record->size);
    record->serial = is_same ? last->serial : ++hub->serial;
    hub->records[channel] = record;
    record_release(last);
    unlock_and_wake(hub);
}

bool hub_has_pages(Hub *hub) {
    pthread_mutex_lock(&hub->lock);
    bool has_pages = hub->pages;
    pthread_mutex_unlock(&hub->lock);
    return has_pages;
}

static bool wants_picture(const Page *page) {
    return page->pictures_sent < page->pictures_allowed;
}

bool hub_wants_pictures(Hub *hub) {
    bool wanted = false;
    pthread_mutex_lock(&hub->lock);
    for (const Page *page = hub->pages; page; page = page->next) {
        wanted |= wants_picture(page);
    }
    pthread_mutex_unlock(&hub->lock);
    return wanted;
}

void hub_deliver_commands(Hub *hub, orr_panel *panel) {
    pthread_mutex_lock(&hub->lock);
    if (hub->command_bytes && orr_panel_command(panel, hub->commands)) {
        hub->command_bytes = 0;
    }
    pthread_mutex_unlock(&hub->lock);
}

void hub_answer_questions(Hub *hub, orr_panel *panel) {
    pthread_mutex_lock(&hub->lock);
    for (Question *question; (question = hub->questions); hub->questions = question->next) {
        const char *csv = orr_panel_plot_csv(panel, question->name, question->most_rows);
        question->csv = csv ? format_text("%s", csv) : NULL;
        question->is_answered = true;
        pthread_cond_broadcast(&hub->changed);
    }
    pthread_mutex_unlock(&hub->lock);
}

char *hub_ask_for_plot(Hub *hub, const char *name, size_t most_rows) {
    pthread_mutex_lock(&hub->lock);
    Question question = {.next = hub->questions, .name = name, .most_rows = most_rows};
    hub->questions = &question;
    while (!question.is_answered && !hub->is_closed) {
        pthread_cond_wait(&hub->changed, &hub->lock);
    }
    if (hub->is_closed) {
        hub->questions = NULL;
    }
    pthread_mutex_unlock(&hub->lock);
    return question.csv;
}

bool hub_add_commands(Hub *hub, const char *commands) {
    size_t length = strlen(commands);
    pthread_mutex_lock(&hub->lock);
    size_t room = sizeof hub->commands - hub->command_bytes;
    bool fits = length + sizeof "\n" <= room;
    if (fits && length) {
        hub->command_bytes += (size_t)snprintf(hub->commands + hub->command_bytes, room, "%s\n", commands);
    }
    pthread_mutex_unlock(&hub->lock);
    return fits;
}

void hub_allow_pictures(Hub *hub, uint64_t page_id, uint64_t count) {
    pthread_mutex_lock(&hub->lock);
    for (Page *page = hub->pages; page; page = page->next) {
        page->pictures_allowed = page->id == page_id ? count : page->pictures_allowed;
    }
    unlock_and_wake(hub);
}

Page *page_join(Hub *hub, uint64_t id) {
    Page *page = must_have(malloc(sizeof *page));
    pthread_mutex_lock(&hub->lock);
    *page = (Page){.next = hub->pages, .hub = hub, .id = id, .last_picture = MAX_CANVASES - 1};
    hub->pages = page;
    pthread_mutex_unlock(&hub->lock);
    return page;
}

void page_leave(Page *page) {
    Hub *hub = page->hub;
    pthread_mutex_lock(&hub->lock);
    Page **link = &hub->pages;
    while (*link != page) {
        link = &(*link)->next;
    }
    *link = page->next;
    record_release(page->sending);
    pthread_mutex_unlock(&hub->lock);
    free(page);
}

static Record *take_if_new(Page *page, size_t channel) {
    Record *record = page->hub->records[channel];
    if (!record || record->serial == page->serials[channel]) {
        return NULL;
    }
    page->serials[channel] = record->serial;
    record->holders++;
    return record;
}

// The canvases take turns, so that a narrow line starves none.
static Record *take_news(Page *page) {
    Record *record = NULL;
    for (size_t channel = 0; channel < CHANNEL_PICTURES && !record; channel++) {
        record = take_if_new(page, channel);
    }
    for (size_t i = 0; i < MAX_CANVASES && !record && wants_picture(page); i++) {
        page->last_picture = (page->last_picture + 1) % MAX_CANVASES;
        record = take_if_new(page, CHANNEL_PICTURES + page->last_picture);
        page->pictures_sent += record != NULL;
    }
    return record;
}

static void await_record(Page *page) {
    Hub *hub = page->hub;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += HEARTBEAT_SECONDS;
    pthread_mutex_lock(&hub->lock);
    record_release(page->sending);
    page->sending = NULL;
    page->offset = 0;
    while (!hub->is_closed && !page->sending && !(page->sending = take_news(page))) {
        if (pthread_cond_timedwait(&hub->changed, &hub->lock, &deadline)) {
            page->sending = record_create(CHANNEL_STATE, "", 0);
        }
    }
    pthread_mutex_unlock(&hub->lock);
}

size_t page_read(Page *page, char *bytes, size_t capacity) {
    if (!page->sending || page->offset == page->sending->size) {
        await_record(page);
    }
    if (!page->sending) {
        return 0;
    }
    size_t left = page->sending->size - page->offset, size = left < capacity ? left : capacity;
    memcpy(bytes, page->sending->bytes + page->offset, size);
    page->offset += size;
    return size;
}
