// An engine that is another program: a JSON request a line on its standard input, a reply a line on its output.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>

#include "base/text.h"
#include "db/limits.h"
#include "eval/engines/respondent.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

constexpr int parting_ms = 1000;  // that a program is given to end by itself

std::unexpected<Error> broke(std::string_view how) { return fail(ErrorKind::database, cat("the program ", how)); }

class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close_input();
    if (pid_ != 0) stop(answered_ ? parting_ms : 0);
    for (const int end : {input_[0], output_}) {
      if (end >= 0) close(end);
    }
  }

  // It leads a process group of its own, so that whatever it starts is ended with it.
  Status start(std::string command) {
    std::array<int, 2> output{};
    if (pipe2(input_.data(), O_CLOEXEC) != 0 || pipe2(output.data(), O_CLOEXEC) != 0) return cannot_start(errno);
    output_ = output[0];
    fcntl(input_[1], F_SETFL, O_NONBLOCK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input_[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    std::string shell = "/bin/sh", flag = "-c";
    const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
    const int error = posix_spawn(&pid_, shell.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    if (error != 0) return cannot_start(error);
    return {};
  }

  // After a failure it is of no more use.
  Result<std::string> exchange(std::string_view request, const Patience& patience) {
    const db::Watch watch({.seconds = patience.seconds, .cancel = patience.cancel});
    const bool has_worked = std::exchange(answered_, false);
    std::string reply;
    for (sent_ = 0;;) {
      if (auto going = watch.check(); !going) {
        if (going.error().kind == ErrorKind::cancelled) return std::unexpected(going.error());
        return broke(cat("gave no reply within the --timeout of ", patience.seconds, " s, and was stopped"));
      }
      std::array events{pollfd{output_, POLLIN}, pollfd{sent_ < request.size() ? input_[1] : -1, POLLOUT}};
      poll(events.data(), events.size(), db::Watch::interval_ms);
      if (events[1].revents != 0) send(request.substr(sent_));
      if (events[0].revents == 0) continue;
      const std::size_t known = reply.size();
      const bool is_open = receive(reply);
      if (!is_open && reply.empty()) return ended(has_worked);
      if (reply.size() > max_reply_bytes) return broke(cat("wrote a line of over ", max_reply_bytes >> 20, " MB"));
      if (const auto end = reply.find('\n', known); end != std::string::npos || !is_open) {
        answered_ = sent_ == request.size();
        return reply.substr(0, end);
      }
    }
  }

  // It has said nothing since its last reply, which could be taken for the next.
  [[nodiscard]] bool is_in_step() const {
    pollfd event{output_, POLLIN};
    return answered_ && poll(&event, 1, 0) == 0;
  }
  // It ended without reading a byte of the last request. This is why the reading end of its input is kept.
  [[nodiscard]] bool never_read() const {
    int unread = 0;
    return pid_ == 0 && ioctl(input_[0], FIONREAD, &unread) == 0 && std::cmp_equal(unread, sent_);
  }
  void distrust() { answered_ = false; }
  void close_input() {
    if (input_[1] >= 0) close(std::exchange(input_[1], -1));
  }

 private:
  static std::unexpected<Error> cannot_start(int error) { return broke(cat("cannot start: ", std::strerror(error))); }

  void send(std::string_view bytes) { sent_ += std::max<ssize_t>(write(input_[1], bytes.data(), bytes.size()), 0); }

  // Blank lines before a reply are dropped. False at the end of its output.
  bool receive(std::string& reply) const {
    std::array<char, 1 << 16> buffer{};
    const ssize_t count = read(output_, buffer.data(), buffer.size());
    if (count <= 0) return count < 0 && errno == EINTR;
    reply.append(buffer.data(), count);
    reply.erase(0, reply.find_first_not_of(" \t\r\n"));
    return true;
  }

  std::unexpected<Error> ended(bool has_worked) {
    constexpr int not_runnable = 126, not_found = 127;  // the shell's statuses
    const int status = stop(parting_ms);
    if (WIFSIGNALED(status)) return broke(cat("died before it replied (", lower(strsignal(WTERMSIG(status))), ")"));
    const int code = WEXITSTATUS(status);
    if (!has_worked && never_read() && (code == not_runnable || code == not_found)) {
      return bad_input(cat("the engine's program ", code == not_found ? "was not found" : "cannot be run"));
    }
    return broke(cat("exited with status ", code, " before it replied"));
  }

  // It is reaped only after the kill, so that its id cannot have passed to another process.
  int stop(int grace_ms) {
    siginfo_t state{};
    for (const double end = monotonic_ms() + grace_ms; monotonic_ms() < end; poll(nullptr, 0, 1)) {
      if (waitid(P_PID, pid_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0) break;
    }
    kill(-pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

  pid_t pid_ = 0;
  std::array<int, 2> input_{-1, -1};
  int output_ = -1;
  std::size_t sent_ = 0;
  bool answered_ = false;
};

class Program final : public Respondent {
 public:
  Program(std::string command, Patience patience) : command_(std::move(command)), patience_(patience) {
    // A file's path is one word, whatever it holds.
    if (path_exists(command_)) command_ = cat('\'', replace_all(absolute_path(command_), "'", "'\\''"), '\'');
  }
  ~Program() override {
    for (const auto& child : idle_) child->close_input();
  }

  Result<Json> ask(const Request& request) override {
    // A program may end after each reply, so one that left a request unread has not been asked it.
    if (auto child = take_idle()) {
      auto line = ask(*child, request);
      if (line || !child->never_read()) return give_back(std::move(child), std::move(line));
    }
    auto child = std::make_unique<Child>();
    TRY(child->start(command_));
    auto line = ask(*child, request);
    return give_back(std::move(child), std::move(line));
  }

 private:
  Result<Json> ask(Child& child, const Request& request) const {
    const double started = monotonic_ms();
    const std::string reply = TRY(child.exchange(request.body.dump() + '\n', patience_));
    Json line = line_from_reply(reply, request.body, monotonic_ms() - started);
    if (line["response"].is(Json::Kind::string)) child.distrust();  // its real reply may be still to come
    return line;
  }

  std::unique_ptr<Child> take_idle() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto& child) { return !child->is_in_step(); });
    if (idle_.empty()) return nullptr;
    auto child = std::move(idle_.back());
    idle_.pop_back();
    return child;
  }

  Result<Json> give_back(std::unique_ptr<Child> child, Result<Json> line) {
    if (!child->is_in_step()) return line;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(child));
    return line;
  }

  std::string command_;
  Patience patience_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

}  // namespace

std::unique_ptr<Respondent> program(std::string command, Patience patience) {
  return std::make_unique<Program>(std::move(command), patience);
}

}  // namespace martlet::eval
