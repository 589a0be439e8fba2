#include "http_client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "base/text.h"

namespace martlet::test {
namespace {

constexpr int patience_ms = 60'000;

}  // namespace

Json Reply::json() const { return Json::parse(body).value_or(Json()); }

std::vector<Event> Reply::events() const {
  std::vector<Event> events;
  for (const std::string& line : split(body, '\n')) {
    if (line.starts_with("event: ")) events.push_back({line.substr(7)});
    if (line.starts_with("data: ")) events.back().data = Json::parse(line.substr(6)).value();
  }
  return events;
}

std::string request_text(std::string_view method, std::string_view target, std::string_view body, HeaderList headers) {
  headers.emplace("Host", "127.0.0.1");
  if (!body.empty()) headers.emplace("Content-Type", "application/json");
  if (!body.empty() && !headers.contains("Transfer-Encoding")) headers.emplace("Content-Length", cat(body.size()));
  std::string text = cat(method, ' ', target, " HTTP/1.1\r\n");
  for (const auto& [name, value] : headers) text += cat(name, ": ", value, "\r\n");
  return cat(text, "\r\n", body);
}

HeaderList bearer(const std::string& token) {
  return token.empty() ? HeaderList() : HeaderList{{"Authorization", "Bearer " + token}};
}

HeaderList mcp_headers(const std::string& token) {
  HeaderList headers = bearer(token);
  headers.insert({{"Accept", "application/json, text/event-stream"}, {"MCP-Protocol-Version", "2025-06-18"}});
  return headers;
}

std::string mcp_call(std::string_view tool, const Json& arguments) {
  const Json parameters = Json::object({{"name", tool}, {"arguments", arguments}});
  return Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", parameters}}).dump();
}

HttpClient::HttpClient(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
  close(socket_);
  throw std::runtime_error(cat("nothing listens at port ", port));
}

HttpClient::~HttpClient() { close(socket_); }

bool HttpClient::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

Reply HttpClient::receive(bool with_body) {
  Reply reply;
  const std::string status = take_until("\r\n");
  if (status.empty()) return reply;
  reply.status = std::stoi(status.substr(status.find(' ')));
  for (std::string line; !(line = take_until("\r\n")).empty();) {
    const std::size_t colon = line.find(':');
    reply.headers[lower(line.substr(0, colon))] = trim(std::string_view(line).substr(colon + 1));
  }
  if (!with_body) return reply;
  if (reply.headers.contains("content-length")) reply.body = take(std::stoul(reply.headers["content-length"]));
  for (bool more = reply.headers.contains("transfer-encoding"); more;) {
    const std::size_t size = std::stoul("0" + take_until("\r\n"), nullptr, 16);
    reply.body += take(size);
    take(2);
    more = size > 0;
  }
  return reply;
}

Reply HttpClient::exchange(std::string_view bytes) { return send(bytes) ? receive() : Reply(); }

bool HttpClient::has_reply(int wait_ms) const {
  pollfd event{socket_, POLLIN};
  return !unread_.empty() || poll(&event, 1, wait_ms) > 0;
}

bool HttpClient::fill() {
  pollfd event{socket_, POLLIN};
  if (poll(&event, 1, patience_ms) == 0) throw std::runtime_error("the server did not reply");
  std::array<char, 16'384> bytes;
  const ssize_t count = recv(socket_, bytes.data(), bytes.size(), 0);
  if (count > 0) unread_.append(bytes.data(), count);
  return count > 0;
}

std::string HttpClient::take_until(std::string_view ending) {
  while (!unread_.contains(ending)) {
    if (!fill()) return "";
  }
  std::string text = take(unread_.find(ending));
  take(ending.size());
  return text;
}

std::string HttpClient::take(std::size_t count) {
  while (unread_.size() < count && fill()) {
  }
  std::string text = unread_.substr(0, count);
  unread_.erase(0, count);
  return text;
}

}  // namespace martlet::test
