#include "cluster/mpi_team.h"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace ducktb {
namespace {

// MPI counts are ints, so a message travels in pieces. Pieces between two ranks arrive in order.
constexpr std::size_t piece_bytes = 1 << 20;

template <class Post>
void post_pieces(Bytes& message, int peer, Post post, std::vector<MPI_Request>& requests) {
  for (std::size_t first = 0; first < message.size(); first += piece_bytes) {
    const int length = static_cast<int>(std::min(piece_bytes, message.size() - first));
    post(message.data() + first, length, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
  }
}

// MPI_Waitall spins, which would take the core from a rank that shares it and still has work.
void await(std::span<MPI_Request> requests) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0;;) {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
    if (std::chrono::steady_clock::now() - start < 200us)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(50us);
  }
}

}  // namespace

MpiTeam::MpiTeam() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  allows_threads_ = provided >= MPI_THREAD_FUNNELED;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  survey_node();
}

void MpiTeam::survey_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks_on_node_);
  cpu_set_t own{};
  ::sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> masks(ranks_on_node_);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, node);
  MPI_Comm_free(&node);
  const auto overlaps = [&own](cpu_set_t mask) {
    CPU_AND(&mask, &mask, &own);
    return CPU_COUNT(&mask) != 0;
  };
  ranks_on_cores_ = std::max(1, static_cast<int>(std::ranges::count_if(masks, overlaps)));
}

std::vector<Bytes> MpiTeam::exchange(std::vector<Bytes> outgoing) {
  std::vector<std::uint64_t> sending(size_);
  std::vector<std::uint64_t> receiving(size_);
  std::ranges::transform(outgoing, sending.begin(), &Bytes::size);
  std::vector<MPI_Request> requests(1);
  MPI_Ialltoall(sending.data(), 1, MPI_UINT64_T, receiving.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD, requests.data());
  await(requests);

  std::vector<Bytes> incoming(size_);
  incoming[rank_] = std::move(outgoing[rank_]);
  for (int peer = 0; peer < size_; ++peer) {
    if (peer == rank_) continue;
    incoming[peer].resize(receiving[peer]);
    post_pieces(incoming[peer], peer, MPI_Irecv, requests);
    post_pieces(outgoing[peer], peer, MPI_Isend, requests);
    bytes_sent_ += sending[peer];
  }
  await(requests);
  return incoming;
}

std::vector<std::int64_t> MpiTeam::maxima(std::vector<std::int64_t> values) {
  std::vector<MPI_Request> requests(1);
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD,
                 requests.data());
  await(requests);
  return values;
}

void MpiTeam::finish() {
  std::vector<MPI_Request> requests(1);
  MPI_Ibarrier(MPI_COMM_WORLD, requests.data());
  await(requests);
  MPI_Finalize();
}

void MpiTeam::abort(int exit_code) {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

}  // namespace ducktb
