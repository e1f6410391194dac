// `amp::graphics`: `norm`, `unorm`, short vectors, textures and samplers.
#pragma once

#include "amp/graphics/texture_view.hpp"
#include "amp/graphics/vector_operators.hpp"
