// The setting `camera.pose=YAW,PITCH,DISTANCE,X,Y,Z`: where the pointer has put a camera. Every canvas has
// one, whatever its schema says of the camera. An extra canvas's is `ID.camera.pose`.
#pragma once

#include "engine/view/view.h"

// Whether "name=value" names a pose. It needs only the schema.
bool pose_is_named(Views *views, const char *setting);
// Moves the camera when it is next used. Returns false after reporting a bad value.
bool pose_set(Views *views, const char *setting);
// The canvas's pose as a setting, in scratch memory. NULL while its camera is where the schema puts it.
const char *pose_describe(Views *views, size_t canvas);
