// The sizes past which a kernel is refused, or is run on the host. docs/limits.md states them.
#pragma once

#include <cstddef>

namespace amp::detail::trace::limits {

inline constexpr std::size_t live_values = 16'384;
inline constexpr std::size_t memories = 4'096;
inline constexpr std::size_t private_bytes = std::size_t{1} << 20;

// Between two device branches, before plain loops are rolled.
inline constexpr std::size_t recorded_events = 8'000'000;

// In the whole kernel, after plain loops are rolled. An operation takes about three events.
inline constexpr std::size_t kernel_events = 300'000;

inline constexpr std::size_t branches = 4'096;
inline constexpr std::size_t copies_of_a_branch = 1'024;  // How far a plain loop that branches is unrolled.
inline constexpr std::size_t nesting = 256;

// While a kernel is explored, before plain loops with branches are rolled.
inline constexpr std::size_t exploring_events = 64'000'000;
inline constexpr std::size_t unrolled_events = 4'000'000;
inline constexpr std::size_t decisions_in_a_run = 131'072;
inline constexpr std::size_t visits = 1'000'000;
inline constexpr std::size_t frame_values = 16'000'000;

// Past these, a kernel is learned without its frames.
inline constexpr std::size_t sites = 32'768;
inline constexpr std::size_t frame_words = 16'000'000;

// Recorded over all the runs that learn one kernel without its frames.
inline constexpr std::size_t learning_events = 150'000'000;

// Host stack, not counting private arrays. Windows gives a thread 1 MB.
#ifdef __linux__
inline constexpr std::size_t stack_bytes = std::size_t{2} << 20;
#else
inline constexpr std::size_t stack_bytes = std::size_t{384} << 10;
#endif

}  // namespace amp::detail::trace::limits
