// Draws a canvas as the simulation stands. Nothing is made for drawing until a picture is asked for.
#pragma once

#include "engine/view/view.h"

// ORR_OK once the view's camera is known, which may take a trip to the GPU to measure the scene.
orr_status picture_prepare(orr_sim *sim, View *view);
// Draws a prepared view, and submits. Returns false after reporting an error.
bool picture_draw(orr_sim *sim, View *view, GpuHandle target, GpuFormat format, bool is_storage);
// The argument of `onPress`: what the picture shows at a place.
bool picture_pointer_object(orr_sim *sim, View *view, double x, double y, LangValue *object);
