#include "server_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "base/text.h"

namespace martlet::test {
namespace {

std::string first_line(int pipe) {
  std::string line;
  for (char letter = 0; read(pipe, &letter, 1) == 1 && letter != '\n';) line += letter;
  return line;
}

// Without the libraries, which are shared and are paged in as they are first used.
double own_resident_mb(pid_t pid) {
  const auto pages = split(read_file(cat("/proc/", pid, "/statm")).value_or(""), ' ');
  if (pages.size() < 3) return 0;
  return (std::stod(pages[1]) - std::stod(pages[2])) * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

}  // namespace

ServerProcess::ServerProcess(std::vector<std::string> command) : folder_(TemporaryFolder::make().value()) {
  command.insert(command.end(), {"--port", "0"});
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_.path() + "/err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawn(&pid_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  const std::string url = first_line(ends[0]);
  close(ends[0]);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
  if (url.empty()) throw std::runtime_error(cat("the server ended with status ", wait(), ": ", errors()));
  port_ = std::stoi(url.substr(url.rfind(':') + 1));
}

// Interrupted rather than killed, so that it removes its workers' folders.
ServerProcess::~ServerProcess() {
  signal(SIGINT);
  if (pid_ != 0) wait();
}

std::string ServerProcess::errors() const { return read_file(folder_.path() + "/err").value_or(""); }

// A process's stat gives its parent after its name in brackets and its state.
std::vector<pid_t> ServerProcess::workers() const {
  std::vector<pid_t> children;
  for (const std::string& path : list_folder("/proc").value()) {
    const auto pid = parse_integer(file_name(path));
    const std::string status = pid ? read_file(path + "/stat").value_or("") : "";
    const auto fields = split(status.substr(status.rfind(')') + 1), ' ');
    if (fields.size() > 2 && fields[1] != "Z" && fields[2] == cat(pid_)) children.push_back(static_cast<pid_t>(*pid));
  }
  return children;
}

double ServerProcess::resident_mb() const { return own_resident_mb(pid_); }

double ServerProcess::workers_resident_mb() const {
  double total = 0;
  for (const pid_t worker : workers()) total += own_resident_mb(worker);
  return total;
}

std::size_t ServerProcess::open_descriptors() const { return list_folder(cat("/proc/", pid_, "/fd")).value().size(); }

void ServerProcess::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

int ServerProcess::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace martlet::test
