// An orbiting camera, Y up.
#pragma once

#include "schema/schema.h"

// By a drag of so many pixels.
void camera_orbit(CameraSettings *camera, double dx, double dy);
void camera_pan(CameraSettings *camera, double dx, double dy);
// `factor` scales the distance.
void camera_zoom(CameraSettings *camera, double factor);

// A camera worked out. Its lengths are in units of `distance`, so that no scale of scene is special.
typedef struct CameraFrame {
    double axes[3][3]; // right, up, and back from the target to the eye
    double distance;
    double half_height; // of the picture, at the target
    // Clip-space z is depth_scale * ahead + depth_offset, for a point so far ahead of the eye.
    double depth_scale, depth_offset;
} CameraFrame;

CameraFrame camera_frame(const CameraSettings *camera);
CameraUniform camera_uniform(const CameraSettings *camera, double aspect);
// The ray through a place in the picture, given from 0 to 1 from the top left.
void camera_ray(const CameraSettings *camera, double aspect, double x, double y, double origin[3],
                double direction[3]);

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
