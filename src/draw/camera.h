// An orbiting camera, Y up.
#pragma once

#include "schema/schema.h"

// By a drag of so many pixels.
void camera_orbit(CameraSettings *camera, double dx, double dy);
void camera_pan(CameraSettings *camera, double dx, double dy);
// `factor` scales the distance.
void camera_zoom(CameraSettings *camera, double factor);

CameraUniform camera_uniform(const CameraSettings *camera, double aspect);
// The ray through a place in the picture, given from 0 to 1 from the top left.
void camera_ray(const CameraSettings *camera, double aspect, double x, double y, double origin[3],
                double direction[3]);
