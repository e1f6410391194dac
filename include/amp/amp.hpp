// The core of the library: the kernel language, containers, graphics types, accelerators and `parallel_for_each`.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/accelerator.hpp"
#include "amp/array.hpp"
#include "amp/array_view.hpp"
#include "amp/collectives.hpp"
#include "amp/compiled_kernel.hpp"
#include "amp/completion_future.hpp"
#include "amp/copy.hpp"
#include "amp/explain.hpp"
#include "amp/extent.hpp"
#include "amp/graphics.hpp"
#include "amp/index.hpp"
#include "amp/lang/language.hpp"
#include "amp/memory_footprint.hpp"
#include "amp/parallel_for_each.hpp"
#include "amp/relaxed.hpp"
#include "amp/support/error.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/settings.hpp"
#include "amp/support/stats.hpp"
#include "amp/tiled_index.hpp"
#include "amp/verify.hpp"
#include "amp/version.hpp"

#include "amp/support/header_end.inc"
