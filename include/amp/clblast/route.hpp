// Makes `gemm` use CLBlast on GPUs, in the whole program that this becomes part of.
#pragma once

#include "amp/clblast/routines.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::clblast {

template <class T>
bool try_gemm(const product<T>& work) {
  if (work.device_view.accelerator.is_emulated) return false;
  try {
    gemm(work);
  } catch (const unsupported_feature&) {
    return false;  // Nothing has been written.
  }
  return true;
}

inline const bool is_routed = [] {
  immortal<preferred_gpu_product<float>>().run = try_gemm<float>;
  immortal<preferred_gpu_product<double>>().run = try_gemm<double>;
  return true;
}();

}  // namespace amp::detail::clblast
