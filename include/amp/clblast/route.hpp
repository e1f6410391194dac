// Makes `gemm` use CLBlast on GPUs, in the whole program that this becomes part of.
#pragma once

#include "amp/clblast/routines.hpp"

namespace amp::detail::clblast {

template <class T>
bool try_gemm(const product<T>& work) {
  if (work.place.accelerator.is_emulated) return false;
  try {
    gemm(work);
  } catch (const unsupported_feature&) {
    return false;  // Nothing has been written.
  }
  return true;
}

inline const bool is_routed = [] {
  preferred_gpu_product<float> = try_gemm<float>;
  preferred_gpu_product<double> = try_gemm<double>;
  return true;
}();

}  // namespace amp::detail::clblast
