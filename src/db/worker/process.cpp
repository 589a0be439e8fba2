#include "db/worker/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/text.h"
#include "db/failures.h"
#include "db/worker/connection.h"

namespace martlet::db {
namespace {

constexpr std::int64_t engine_mb = 64;  // what an idle worker may hold, over the limit for queries

std::unexpected<Error> cannot_start(int error) {
  return unavailable(cat("cannot start the database engine: ", std::strerror(error)));
}

// Kills it, if it still lives, and gives its status.
int reap(pid_t pid) {
  kill(pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::start(WorkerSetup setup, const Watch& watch) {
  if (!can_start_workers()) return fail(ErrorKind::database, "main() must first call db::run_worker_if_asked");
  auto spill = TemporaryFolder::make();
  if (!spill) return with_summary("the database engine cannot start", std::unexpected(spill.error()));
  auto worker = std::make_unique<WorkerProcess>(*std::move(spill), setup.memory_mb);
  setup.spill_folder = absolute_path(worker->spill_.path());
  TRY(worker->spawn());
  const WorkerReply reply = TRY(worker->ask(encode(setup), watch));
  if (const auto* error = std::get_if<Error>(&reply))
    return with_summary("the database engine cannot start", std::unexpected(*error));
  return worker;
}

WorkerProcess::~WorkerProcess() {
  if (pid_ != 0) reap(pid_);
  if (socket_ >= 0) close(socket_);
}

// The socket is its standard input. A session of its own keeps it from the terminal, and so from Ctrl-C.
Status WorkerProcess::spawn() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return cannot_start(errno);
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::string name = "martlet", flag(worker_flag);
  const std::array<char*, 3> arguments{name.data(), flag.data(), nullptr};
  const std::array<char*, 1> environment{nullptr};
  const int error = posix_spawn(&pid_, "/proc/self/exe", &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) return cannot_start(error);
  return {};
}

Result<WorkerReply> WorkerProcess::ask(std::string_view message, const Watch& watch) {
  if (!send_message(socket_, message)) return lost();
  Incoming incoming;
  while (!incoming.is_whole()) {
    TRY(watch.check());
    if (pollfd event{socket_, POLLIN}; poll(&event, 1, Watch::interval_ms) <= 0) {
      if (has_outgrown_memory()) return out_of_memory(memory_mb_);
      continue;
    }
    if (!incoming.read_from(socket_)) return lost();
    if (std::cmp_greater(incoming.size() >> 20, memory_mb_ + engine_mb)) return out_of_memory(memory_mb_);
  }
  auto reply = decode<WorkerReply>(incoming.message());
  if (!reply) return lost();
  return *std::move(reply);
}

bool WorkerProcess::is_waiting() const {
  pollfd event{socket_, POLLIN};
  return poll(&event, 1, 0) == 0;
}

// statm counts pages: all, resident, and resident but backed by a file, as the libraries are.
bool WorkerProcess::has_outgrown_memory() const {
  const auto pages = split(read_file(cat("/proc/", pid_, "/statm")).value_or(""), ' ');
  if (pages.size() < 3) return false;
  const std::int64_t own = parse_integer(pages[1]).value_or(0) - parse_integer(pages[2]).value_or(0);
  return own * sysconf(_SC_PAGESIZE) >> 20 > memory_mb_ + engine_mb;
}

std::unexpected<Error> WorkerProcess::lost() {
  const int status = reap(std::exchange(pid_, 0));
  const std::string how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : cat("status ", WEXITSTATUS(status));
  return fail(ErrorKind::database, cat("the database engine stopped unexpectedly (", lower(how), ")"));
}

}  // namespace martlet::db
