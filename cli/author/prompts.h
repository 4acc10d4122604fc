// All that Orrery says to the model.
#pragma once

#define VERDICT "THE RESULT IS CORRECT"

#define PROMPT_ROLE                                                                                          \
    "You write GPU simulations for Orrery, following the guide below. A program reads your replies, runs "   \
    "them and reports back. Send each file whole, in a fenced block whose first line is a comment with its " \
    "name; send only files that are new or changed. Get the physics right, show one or two values that can " \
    "be checked against theory as labels, and make the picture beautiful.\n\n%s"

#define PROMPT_SCHEMA                                                                                        \
    "Write this simulation:\n\n%s\n\nFirst send schema.ts alone, with a `name` and a `description` of two "  \
    "or three sentences on the physics. You will then get the skeletons of its shaders."

#define PROMPT_SHADERS                                                                                       \
    "The schema is sound. Now write these shaders. You may leave their declarations out.\n%s"

#define PROMPT_MEND "That did not work:\n\n```text\n%s```\n\nSend the corrected files, each one whole."

#define PROMPT_NO_FILES                                                                                      \
    "Your reply held no file. Send each file whole, in a fenced block that starts with `// schema.ts` or "   \
    "`// NAME.wgsl`."

#define PROMPT_GO_ON                                                                                         \
    "Your reply was cut off. Either go on from exactly where it stopped, with no words or new fence before " \
    "the code, or send the unfinished file again, shorter. The files before it have been kept."

#define PROMPT_BE_BRIEF                                                                                      \
    "Your reply reached its length limit before it came to an answer. Answer more briefly."

#define PROMPT_REVIEW                                                                                        \
    "It runs. After %s frames, each `clock.step` long or else 1/60 s, it "                                   \
    "showed:\n\n```text\n%s```\n\nCompare these values, and the "                                            \
    "picture if one is attached, with the physics and with what was asked for. If all is as it should be, "  \
    "reply with just: " VERDICT ". Otherwise send the corrected files."

#define PROMPT_NO_VERDICT "Reply with just " VERDICT ", or else send the corrected files."

#define PROMPT_ARTICLE                                                                                       \
    "Finally, write a short article on this simulation in Markdown, for a curious reader: a `# Title` "      \
    "line, the physics, what the picture shows and what to try. No code."
