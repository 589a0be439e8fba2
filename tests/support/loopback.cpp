#include "support/loopback.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>

#include "base/text.h"

namespace martlet::test {
namespace {

struct Listener {
  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port = 0;

  Listener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (::bind(descriptor, general, size) != 0 || listen(descriptor, 16) != 0 ||
        getsockname(descriptor, general, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    port = ntohs(address.sin_port);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(descriptor); }
};

bool read_more(int connection, std::string& bytes) {
  std::array<char, 4096> buffer{};
  const ssize_t count = recv(connection, buffer.data(), buffer.size(), 0);
  if (count > 0) bytes.append(buffer.data(), count);
  return count > 0;
}

std::optional<HttpCall> read_call(int connection) {
  std::string bytes;
  while (!bytes.contains("\r\n\r\n")) {
    if (!read_more(connection, bytes) || !is_ascii_letter(bytes.front())) return std::nullopt;
  }
  const std::size_t end = bytes.find("\r\n\r\n");
  const auto lines = split(bytes.substr(0, end), '\n');
  const auto words = split(lines.front(), ' ');
  HttpCall call{words.at(0), words.at(1), {}, bytes.substr(end + 4)};
  for (const std::string& line : std::span(lines).subspan(1)) {
    call.headers[lower(line.substr(0, line.find(':')))] = trim(line.substr(line.find(':') + 1));
  }
  const auto length = call.headers.find("content-length");
  while (length != call.headers.end() && std::ssize(call.body) < parse_integer(length->second)) {
    if (!read_more(connection, call.body)) return std::nullopt;
  }
  return call;
}

void write_answer(int connection, const HttpAnswer& answer, bool is_last) {
  if (answer.status == 0) return;
  std::string bytes = cat("HTTP/1.1 ", answer.status, " Scripted\r\n", is_last ? "Connection: close\r\n" : "");
  for (const std::string& header : answer.headers) bytes += header + "\r\n";
  bytes += cat("Content-Length: ", answer.body.size(), "\r\n\r\n", answer.body);
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace

int free_port() { return Listener().port; }

struct ScriptedServer::State {
  Listener listener;
  std::mutex mutex;
  std::vector<HttpCall> calls;
  std::atomic<int> connections = 0;
  std::thread thread;

  void serve(const Script& script, Manner manner) {
    std::map<int, std::thread> open;
    for (int connection = 0; (connection = accept4(listener.descriptor, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      ++connections;
      if (manner == Manner::at_once) {
        open[connection] = std::thread([this, connection, &script] { converse(connection, script); });
        continue;
      }
      if (const auto call = read_call(connection)) {
        const std::lock_guard lock(mutex);
        calls.push_back(*call);
        write_answer(connection, script(*call), true);
      }
      close(connection);
    }
    for (auto& [connection, conversation] : open) {
      shutdown(connection, SHUT_RDWR);
      conversation.join();
      close(connection);
    }
  }

  void converse(int connection, const Script& script) {
    while (const auto call = read_call(connection)) {
      {
        const std::lock_guard lock(mutex);
        calls.push_back(*call);
      }
      const HttpAnswer answer = script(*call);
      if (answer.status == 0) break;
      write_answer(connection, answer, false);
    }
    shutdown(connection, SHUT_RDWR);
  }
};

ScriptedServer::ScriptedServer(Script script, Manner manner) : state_(std::make_unique<State>()) {
  state_->thread =
      std::thread([state = state_.get(), script = std::move(script), manner] { state->serve(script, manner); });
}

ScriptedServer::~ScriptedServer() {
  shutdown(state_->listener.descriptor, SHUT_RDWR);
  state_->thread.join();
}

std::string ScriptedServer::address() const { return cat("127.0.0.1:", state_->listener.port); }

int ScriptedServer::connections() const { return state_->connections; }

std::vector<HttpCall> ScriptedServer::calls() const {
  const std::lock_guard lock(state_->mutex);
  return state_->calls;
}

}  // namespace martlet::test
