// For sources written for C++ AMP: textures and samplers, in `concurrency::graphics`, with the short vectors.
#pragma once

#include <amp_short_vectors.h>
