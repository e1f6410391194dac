// Parallel counterparts of the standard algorithms, on arrays and views. docs/algorithms.md has the rules they share.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/algorithm/fill.hpp"
#include "amp/algorithm/gather.hpp"
#include "amp/algorithm/histogram.hpp"
#include "amp/algorithm/iota.hpp"
#include "amp/algorithm/min_max_element.hpp"
#include "amp/algorithm/parallel_reduce.hpp"
#include "amp/algorithm/reduce.hpp"
#include "amp/algorithm/reduce_axis.hpp"
#include "amp/algorithm/scan.hpp"
#include "amp/algorithm/segments/reduce_by_key.hpp"
#include "amp/algorithm/segments/scan_by_key.hpp"
#include "amp/algorithm/segments/segmented_reduce.hpp"
#include "amp/algorithm/selection/any_of.hpp"
#include "amp/algorithm/selection/copy_if.hpp"
#include "amp/algorithm/selection/count_if.hpp"
#include "amp/algorithm/selection/stable_partition.hpp"
#include "amp/algorithm/selection/unique_copy.hpp"
#include "amp/algorithm/sorting/bounds.hpp"
#include "amp/algorithm/sorting/merge.hpp"
#include "amp/algorithm/sorting/sort.hpp"
#include "amp/algorithm/transform.hpp"

#include "amp/support/header_end.inc"
