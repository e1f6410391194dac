// OpenGL and EGL, with the functions that came after OpenGL 1.1 declared too.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
