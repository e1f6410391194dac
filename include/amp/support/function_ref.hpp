// A reference to something that can be called, like C++26's std::function_ref.
//
// A function that takes one is compiled once. As a template it would be compiled again for every lambda given to it.
#pragma once

#include <memory>
#include <type_traits>

namespace amp::detail {

template <class Signature>
class function_ref;

template <class Result, class... Parameters>
class function_ref<Result(Parameters...)> {
 public:
  // The reference must not outlive `target`.
  template <class Target>
  requires(!std::is_same_v<Target, function_ref>) function_ref(const Target& target)
      : target_(&target), call_([](const void* called, Parameters... arguments) -> Result {
          return static_cast<Result>((*static_cast<const Target*>(called))(static_cast<Parameters&&>(arguments)...));
        }) {}

  function_ref(Result (&target)(Parameters...))
      : target_(reinterpret_cast<const void*>(&target)),
        call_([](const void* called, Parameters... arguments) -> Result {
          return reinterpret_cast<Result (*)(Parameters...)>(const_cast<void*>(called))(
              static_cast<Parameters&&>(arguments)...);
        }) {}

  Result operator()(Parameters... arguments) const { return call_(target_, static_cast<Parameters&&>(arguments)...); }

 private:
  const void* target_;
  Result (*call_)(const void*, Parameters...);
};

}  // namespace amp::detail
