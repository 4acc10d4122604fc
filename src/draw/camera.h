// The camera, which orbits a target with +Y up: how gestures move it, and the matrices and rays that follow
// from it.
#pragma once

#include "schema/schema.h"

// Turns the camera round its target, for a drag of so many pixels.
void camera_orbit(CameraSettings *camera, double dx, double dy);
// Slides the target across the picture, for a drag of so many pixels.
void camera_pan(CameraSettings *camera, double dx, double dy);
// Multiplies the distance to the target by `factor`.
void camera_zoom(CameraSettings *camera, double factor);

// A camera's axes and projection. Its lengths are in units of `distance`, so that no scale of scene is
// special.
typedef struct CameraFrame {
    double axes[3][3]; // right, up, and back from the target to the eye
    double distance;
    double half_height; // of the picture, at the target
    // Clip-space z is depth_scale * ahead + depth_offset, for a point so far ahead of the eye.
    double depth_scale, depth_offset;
} CameraFrame;

CameraFrame camera_frame(const CameraSettings *camera);
// The matrices that authors' shaders see as `Camera`. `aspect` is the picture's width over its height.
CameraUniform camera_uniform(const CameraSettings *camera, double aspect);
// The ray, in the scene's coordinates, through a place in the picture. `x` and `y` run from 0 to 1 from the
// top left.
void camera_ray(const CameraSettings *camera, double aspect, double x, double y, double origin[3],
                double direction[3]);

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
