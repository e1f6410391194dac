// One rank's block of a distributed array, as rows of bytes, and all the messages that involve it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "amp/mpi/communicator.hpp"
#include "amp/mpi/layout.hpp"

namespace amp::detail::mpi {

// Ranks that disagreed would wait for messages that never come, or misread those that do.
inline void require_agreement(const amp::mpi::communicator& group, std::span<const int> shape,
                              std::size_t element_bytes, const row_blocks& blocks) {
  std::vector<int> ours(shape.begin(), shape.end());
  ours.insert(ours.end(), {static_cast<int>(element_bytes), blocks.halo, blocks.periodic ? 1 : 0});
  ours.insert(ours.end(), blocks.counts.begin(), blocks.counts.end());
  std::uint64_t digest = 0;
  for (const int each : ours) digest = (digest + static_cast<std::uint64_t>(each) + 1) * 0x9E3779B97F4A7C15U;
  const std::vector<std::uint64_t> all = group.all_gather(digest);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    throw runtime_exception("ranks 0 and " + std::to_string(rank) +
                            " make this distributed array differently. Give every rank the same extent and layout.");
  }
}

class block {
 public:
  using byte_rows = array_view<std::uint8_t, 2>;

  // `stored` has the rank's own rows between its halos.
  block(amp::mpi::communicator ranks, row_blocks division, const byte_rows& stored)
      : group(std::move(ranks)),
        blocks(std::move(division)),
        stored_(stored),
        row_type_("describe a row", [&](MPI_Datatype* made) {
          const int status = MPI_Type_contiguous(stored.extent[1], MPI_BYTE, made);
          return status == MPI_SUCCESS ? MPI_Type_commit(made) : status;
        }) {
    // Both ends list their messages in this order, and MPI keeps the order between two ranks.
    for (int user = 0; user < group.size(); ++user) {
      for (const halo_piece& each : blocks.halos_of(user)) {
        if (user == group.rank()) mail_->incoming.emplace_back(each.owner, rows(each.row_at_user, each.rows));
        if (each.owner == group.rank()) mail_->outgoing.emplace_back(user, rows(each.row_at_owner, each.rows));
      }
    }
  }

  // An error has cut an exchange short. Waiting could hang, and MPI may yet use the buffers, so they are left to it.
  ~block() {
    if (!mail_->pending.empty()) static_cast<void>(mail_.release());  // NOLINT(bugprone-unused-return-value)
  }

  block(const block&) = delete;
  block& operator=(const block&) = delete;

  [[nodiscard]] int first_row() const { return blocks.first(group.rank()); }
  [[nodiscard]] int own_rows() const { return blocks.count(group.rank()); }

  // How many of the rank's first rows, and of its last, are next to a halo that an exchange fills.
  [[nodiscard]] int upper_edge() const { return blocks.periodic || first_row() > 0 ? blocks.halo : 0; }
  [[nodiscard]] int lower_edge() const {
    return blocks.periodic || first_row() + own_rows() < blocks.total() ? blocks.halo : 0;
  }

  // Waits for the kernels that write the edges, and sends those.
  void start_exchange() {
    refuse_in_kernel("a halo exchange");
    wait_for_mail();
    for (message& each : mail_->outgoing) amp::copy(each.rows, each.bytes.data());
    mail_->pending.reserve(mail_->incoming.size() + mail_->outgoing.size());
    for (message& each : mail_->incoming) post(MPI_Irecv, each);
    for (message& each : mail_->outgoing) post(MPI_Isend, each);
  }

  void finish_exchange() {
    wait_for_mail();
    for (const message& each : mail_->incoming) amp::copy(each.bytes.data(), each.rows);
  }

  // The next two spin, which moves a large array fastest, but only once every rank has arrived.
  void scatter(const void* whole, int root) const {
    const byte_rows own = rows(blocks.halo, own_rows());
    own.discard_data();
    group.barrier();
    check(MPI_Scatterv(whole, blocks.counts.data(), blocks.firsts.data(), row_type_.get(), own.data(), own_rows(),
                       row_type_.get(), root, group.own_->get()),
          "scatter an array");
  }

  void gather(void* whole, int root) const {
    const array_view<const std::uint8_t, 2> own = rows(blocks.halo, own_rows());
    const std::uint8_t* const current = own.data();
    group.barrier();
    check(MPI_Gatherv(current, own_rows(), row_type_.get(), whole, blocks.counts.data(), blocks.firsts.data(),
                      row_type_.get(), root, group.own_->get()),
          "gather an array");
  }

  // Whether this rank is `root`, which must be one of the group.
  [[nodiscard]] bool is_root(int root) const {
    if (root >= 0 && root < group.size()) return root == group.rank();
    throw runtime_exception("there is no rank " + std::to_string(root) + " among " + std::to_string(group.size()) +
                            '.');
  }

  const amp::mpi::communicator group;
  const row_blocks blocks;

 private:
  struct message {
    message(int peer, const byte_rows& rows) : peer(peer), rows(rows), bytes(rows.extent.size()) {}

    int peer;
    byte_rows rows;
    std::vector<std::uint8_t> bytes;
  };

  struct mail {
    std::vector<message> incoming, outgoing;
    std::vector<MPI_Request> pending;
  };

  [[nodiscard]] byte_rows rows(int first, int count) const {
    return stored_.section(first, 0, count, stored_.extent[1]);
  }

  template <class Post>
  void post(Post send_or_receive, message& what) {
    MPI_Request request = MPI_REQUEST_NULL;
    check(send_or_receive(what.bytes.data(), what.rows.extent[0], row_type_.get(), what.peer, 0, group.own_->get(),
                          &request),
          "start a halo's message");
    mail_->pending.push_back(request);
  }

  void wait_for_mail() {
    wait_for(mail_->pending, "exchange halos");
    mail_->pending.clear();
  }

  byte_rows stored_;
  type_handle row_type_;
  std::unique_ptr<mail> mail_ = std::make_unique<mail>();
};

}  // namespace amp::detail::mpi
