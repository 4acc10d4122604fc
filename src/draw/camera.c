#include "draw/camera.h"

#include <math.h>

static const double DEGREE = 3.14159265358979323846 / 180;
static const double DISTANCE_BEFORE_FIT = 5;
// In units of the distance. An orthographic camera sees as far behind its target as beyond it.
static const double NEAR = 0.005, FAR = 1e4, ORTHOGRAPHIC_REACH = 200;

static double distance_of(const CameraSettings *camera) {
    return camera->distance > 0 ? camera->distance : DISTANCE_BEFORE_FIT;
}

void camera_orbit(CameraSettings *camera, double dx, double dy) {
    double degrees_per_pixel = 0.01 / DEGREE;
    camera->yaw -= dx * degrees_per_pixel;
    camera->pitch = fmin(90, fmax(-90, camera->pitch + dy * degrees_per_pixel));
}

void camera_pan(CameraSettings *camera, double dx, double dy) {
    CameraFrame frame = camera_frame(camera);
    for (int k = 0; k < 3; k++) {
        camera->target[k] += 0.002 * frame.distance * (dy * frame.axes[1][k] - dx * frame.axes[0][k]);
    }
}

void camera_zoom(CameraSettings *camera, double factor) {
    if (factor > 0) {
        // Shaders hold the distance and its inverse in 32 bits.
        camera->distance = fmin(1e30, fmax(1e-30, distance_of(camera) * factor));
    }
}

CameraFrame camera_frame(const CameraSettings *camera) {
    double sy = sin(camera->yaw * DEGREE), cy = cos(camera->yaw * DEGREE);
    double sp = sin(camera->pitch * DEGREE), cp = cos(camera->pitch * DEGREE);
    double near = camera->orthographic ? 1 - ORTHOGRAPHIC_REACH : NEAR;
    double scale = camera->orthographic ? 0.5 / ORTHOGRAPHIC_REACH : FAR / (FAR - NEAR);
    return (CameraFrame){
        .axes = {{cy, 0, -sy}, {-sp * sy, cp, -sp * cy}, {cp * sy, sp, cp * cy}},
        .distance = distance_of(camera),
        .half_height = tan(camera->fov * DEGREE / 2),
        .depth_scale = scale,
        .depth_offset = -near * scale,
    };
}

// at[column][row], as WGSL stores them.
typedef struct Matrix {
    double at[4][4];
} Matrix;

static void store_product(float out[16], const Matrix *left, const Matrix *right) {
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++) {
            sum += left->at[k][i % 4] * right->at[i / 4][k];
        }
        out[i] = (float)sum;
    }
}

static void make_projection(const CameraSettings *camera, const CameraFrame *frame, double aspect,
                            Matrix *forward, Matrix *inverse) {
    double unit = camera->orthographic ? frame->distance : 1;
    double y = frame->half_height * unit, x = y * aspect;
    double a = -frame->depth_scale / unit, b = frame->depth_offset * frame->distance / unit;
    if (camera->orthographic) {
        *forward = (Matrix){{{1 / x}, {0, 1 / y}, {0, 0, a}, {0, 0, b, 1}}};
        *inverse = (Matrix){{{x}, {0, y}, {0, 0, 1 / a}, {0, 0, -b / a, 1}}};
    } else {
        *forward = (Matrix){{{1 / x}, {0, 1 / y}, {0, 0, a, -1}, {0, 0, b}}};
        *inverse = (Matrix){{{x}, {0, y}, {0, 0, 0, 1 / b}, {0, 0, -1, a / b}}};
    }
}

CameraUniform camera_uniform(const CameraSettings *camera, double aspect) {
    static const Matrix identity = {{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
    CameraFrame frame = camera_frame(camera);
    CameraUniform uniform = {0};
    Matrix view = identity, inverse_view = identity, projection, inverse_projection;
    for (int k = 0; k < 3; k++) {
        inverse_view.at[3][k] = camera->target[k] + frame.distance * frame.axes[2][k];
        uniform.eye[k] = (float)inverse_view.at[3][k];
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < 3; k++) {
            view.at[k][axis] = inverse_view.at[axis][k] = frame.axes[axis][k];
        }
        view.at[3][axis] = -dot3(frame.axes[axis], inverse_view.at[3]);
    }
    make_projection(camera, &frame, aspect, &projection, &inverse_projection);
    store_product(uniform.view, &identity, &view);
    store_product(uniform.projection, &identity, &projection);
    store_product(uniform.view_projection, &projection, &view);
    store_product(uniform.inverse_view_projection, &inverse_view, &inverse_projection);
    return uniform;
}

void camera_ray(const CameraSettings *camera, double aspect, double x, double y, double origin[3],
                double direction[3]) {
    CameraFrame frame = camera_frame(camera);
    double right = (2 * x - 1) * frame.half_height * aspect, up = (1 - 2 * y) * frame.half_height;
    double length = sqrt(1 + right * right + up * up);
    for (int k = 0; k < 3; k++) {
        double aside = right * frame.axes[0][k] + up * frame.axes[1][k], back = frame.axes[2][k];
        origin[k] = camera->target[k] + frame.distance * (back + (camera->orthographic ? aside : 0));
        direction[k] = camera->orthographic ? -back : (aside - back) / length;
    }
}
