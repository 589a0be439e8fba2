// Unbuffered reads and writes that notice Ctrl-C and a reader that has gone.
#include "cli/render/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "cli/command.h"

namespace martlet::cli {
namespace {

constexpr unsigned grace_seconds = 3;
// The signal may go to another thread, or come just before a wait starts, so a wait looks at the flag this often.
constexpr int poll_ms = 100;

std::atomic<bool> interrupt_flag;

void give_up(int /*signal*/) {
  constexpr std::string_view line = "martlet: interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), line.size());
  _exit(std::to_underlying(Exit::interrupted));
}

void on_interrupt(int signal) {
  if (interrupt_flag.exchange(true)) give_up(signal);
  alarm(grace_seconds);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

Status wait_for(int descriptor, short event) {
  pollfd wanted{.fd = descriptor, .events = event};
  while (!interrupt_flag) {
    if (poll(&wanted, 1, poll_ms) > 0) return {};
  }
  return fail(ErrorKind::cancelled, "interrupted");
}

Status write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const auto written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return bad_input("standard output was closed before all was written");
    if (written < 0 && errno != EINTR && errno != EAGAIN) {
      return bad_input(cat("cannot write to standard output: ", lower(std::strerror(errno))));
    }
    if (written > 0) text.remove_prefix(written);
    if (!text.empty()) TRY(wait_for(descriptor, POLLOUT));
  }
  return {};
}

// Empty at the end.
Result<std::string> read_chunk() {
  std::array<char, 1 << 16> buffer;
  while (true) {
    TRY(wait_for(STDIN_FILENO, POLLIN));
    const auto size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size >= 0) return std::string(buffer.data(), size);
    if (errno != EINTR && errno != EAGAIN)
      return bad_input(cat("cannot read standard input: ", lower(std::strerror(errno))));
  }
}

void drop_byte_order_mark(std::string& text) {
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
}

std::string_view name_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::bad_input: return "bad_input";
    case ErrorKind::database: return "database";
    case ErrorKind::limit: return "limit";
    case ErrorKind::model: return "model";
    case ErrorKind::cancelled: return "cancelled";
  }
  std::unreachable();
}

}  // namespace

void prepare_terminal() {
  // If a standard stream was left closed, the next file or socket to be opened would take its place.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  handle(SIGPIPE, SIG_IGN);
  handle(SIGALRM, give_up);
  handle(SIGINT, on_interrupt);
}

const std::atomic<bool>& interrupted() { return interrupt_flag; }

Status emit(std::string_view text) { return write_all(STDOUT_FILENO, text); }
Status emit_json(const Json& json) { return emit(json.dump() + '\n'); }

// If standard error fails there is nowhere left to say so.
void tell(std::string_view line) { std::ignore = write_all(STDERR_FILENO, one_line(line) + '\n'); }

Json with_error(Json object, const Error& error) {
  object.set("error", error.describe());
  object.set("kind", name_of(error.kind));
  if (!error.place.file.empty()) object.set("file", error.place.file);
  if (error.place.line > 0) object.set("line", error.place.line);
  object.set("suggestions", error.suggestions);
  return object;
}

Result<std::string> read_input() {
  std::string text;
  for (std::string chunk = TRY(read_chunk()); !chunk.empty(); chunk = TRY(read_chunk())) {
    text += chunk;
    if (text.size() > max_input_bytes) return bad_input(cat("standard input is over ", max_input_bytes >> 20, " MB"));
  }
  drop_byte_order_mark(text);
  return text;
}

Result<std::optional<InputLine>> LineReader::next() {
  InputLine line;
  for (bool whole = false; !whole;) {
    if (used_ == chunk_.size()) {
      chunk_ = ended_ ? "" : TRY(read_chunk());
      used_ = 0;
      ++reads_;
      ended_ = chunk_.empty();
    }
    if (ended_ && line.text.empty() && !line.too_long) return std::nullopt;
    const std::size_t end = std::min(chunk_.find('\n', used_), chunk_.size());
    line.text.append(chunk_, used_, end - used_);
    if (line.too_long || line.text.size() > max_input_bytes) line = {.too_long = true};
    whole = ended_ || end < chunk_.size();
    used_ = std::min(end + 1, chunk_.size());
  }
  if (std::exchange(first_, false)) drop_byte_order_mark(line.text);
  return line;
}

}  // namespace martlet::cli
