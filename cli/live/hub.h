// What passes between the simulation's thread and the pages. Nothing here makes that thread wait for a page:
// each channel holds only its newest record, and a page that falls behind misses the others.
#pragma once

#include "common.h"

// Picture n goes on channel CHANNEL_PICTURES + n.
enum { CHANNEL_DESCRIPTION, CHANNEL_STATE, CHANNEL_PICTURES, MAX_CANVASES = 65 };

typedef struct Hub Hub;
typedef struct Page Page;

Hub *hub_create(void);
// Ends every page's stream. Destroy the hub once they have all left.
void hub_close(Hub *hub);
void hub_destroy(Hub *hub);

// Copies a record to a channel, for every page. One equal to the channel's last is not sent again.
void hub_publish(Hub *hub, size_t channel, const void *bytes, size_t size);
bool hub_has_pages(Hub *hub);
bool hub_wants_pictures(Hub *hub);
// Gives the panel the commands that pages have posted. For the simulation's thread.
void hub_deliver_commands(Hub *hub, orr_panel *panel);
// Answers those who wait in hub_ask_for_plot. For the simulation's thread.
void hub_answer_questions(Hub *hub, orr_panel *panel);

// Queues a page's commands. Returns false when too many are waiting.
bool hub_add_commands(Hub *hub, const char *commands);
// orr_panel_plot_csv, waiting for the simulation's thread. The caller frees it. NULL if there is no such
// plot, or the hub has closed.
char *hub_ask_for_plot(Hub *hub, const char *name, size_t most_rows);
// Sets how many pictures that page may be sent, counting from when it joined.
void hub_allow_pictures(Hub *hub, uint64_t page_id, uint64_t count);

// Opens a page's stream, which lasts until page_leave.
Page *page_join(Hub *hub, uint64_t id);
// Copies the next bytes of the page's stream, waiting for some, and returns how many: 0 once the hub is
// closed.
size_t page_read(Page *page, char *bytes, size_t capacity);
void page_leave(Page *page);
