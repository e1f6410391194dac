// `communicator`: the ranks that share some arrays.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "amp/algorithm/arguments.hpp"
#include "amp/mpi/native.hpp"

namespace amp::detail::mpi {
class block;
}

namespace amp::mpi {

/// A group of ranks. Copies refer to the same group. Every rank must make the same calls on it and on its arrays, in
/// the same order and from one thread, except for those that only give a property or a view.
class communicator {
 public:
  /// The ranks of `native`, for a program that starts MPI itself. The library's messages never mix with the program's.
  explicit communicator(MPI_Comm native) {
    using detail::mpi::check;
    if (!detail::mpi::has_started() || detail::mpi::has_ended()) {
      throw runtime_exception("MPI is not running: use it within amp::mpi::run, or between MPI_Init and MPI_Finalize.");
    }
    if (native == MPI_COMM_NULL) throw runtime_exception("the MPI communicator is null: this rank is not in it.");
    own_ = std::make_shared<const detail::mpi::communicator_handle>(
        "copy a communicator", [&](MPI_Comm* made) { return MPI_Comm_dup(native, made); });
    check(MPI_Comm_set_errhandler(own_->get(), MPI_ERRORS_RETURN), "report its errors");
    check(MPI_Comm_rank(own_->get(), &rank_), "give this rank");
    check(MPI_Comm_size(own_->get(), &size_), "count the ranks");
    const detail::mpi::communicator_handle machine("find the ranks of this machine", [&](MPI_Comm* made) {
      return MPI_Comm_split_type(own_->get(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, made);
    });
    check(MPI_Comm_rank(machine.get(), &local_rank_), "give this rank");
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// The number of this rank among those on its machine.
  [[nodiscard]] int local_rank() const { return local_rank_; }

  /// Waits for every rank to get here. It does not wait for their kernels.
  void barrier() const {
    detail::refuse_in_kernel("an MPI barrier");
    detail::mpi::complete("wait for the other ranks",
                          [&](MPI_Request* request) { return MPI_Ibarrier(own_->get(), request); });
  }

  /// Every rank's `value`, in order of rank.
  template <class T>
  requires(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>)
      [[nodiscard]] std::vector<T> all_gather(const T& value) const {
    detail::refuse_in_kernel("gathering from MPI ranks");
    std::vector<T> all(static_cast<std::size_t>(size_), value);
    constexpr int bytes = sizeof(T);
    detail::mpi::complete("gather a value from each rank", [&](MPI_Request* request) {
      return MPI_Iallgather(&value, bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, own_->get(), request);
    });
    return all;
  }

  /// `op` over every rank's `value`, in order of rank, so all get the same bits. `op` takes plain values or `val`s.
  template <element_type T, class Op = std::plus<>>
  requires detail::combines<Op, T> || std::is_invocable_r_v<T, const Op&, T, T>
  [[nodiscard]] T all_reduce(const T& value, const Op& op = {}) const {
    struct boxed {
      T value;
    };
    const std::vector<boxed> all = all_gather(boxed{value});
    T total = all[0].value;
    for (std::size_t each = 1; each < all.size(); ++each) {
      if constexpr (detail::combines<Op, T>) {
        total = detail::algorithms::plain_value(detail::call<T>(op, val<T>(total), val<T>(all[each].value)));
      } else {
        total = op(total, all[each].value);
      }
    }
    return total;
  }

 private:
  friend detail::mpi::block;

  std::shared_ptr<const detail::mpi::communicator_handle> own_;
  int rank_ = 0, size_ = 1, local_rank_ = 0;
};

}  // namespace amp::mpi
