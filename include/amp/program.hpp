// Stored programs, and lazy expressions over whole arrays that fuse into one kernel. See docs/programs.md.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/program/arithmetic.hpp"
#include "amp/program/complex_functions.hpp"
#include "amp/program/expression.hpp"
#include "amp/program/functions.hpp"
#include "amp/program/logic.hpp"
#include "amp/program/patterns.hpp"
#include "amp/program/program.hpp"
#include "amp/program/reductions.hpp"
#include "amp/program/tie.hpp"

#include "amp/support/header_end.inc"
