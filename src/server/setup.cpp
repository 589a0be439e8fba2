#include "server/setup.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "base/text.h"
#include "loading/mart.h"
#include "platform/files.h"
#include "profile/init.h"
#include "profile/output/review.h"
#include "server/auth/gate.h"
#include "server/fields.h"
#include "server/http/listener.h"
#include "server/routes.h"

namespace martlet::server {
namespace {

constexpr std::size_t most_guesses = 6, longest_name = 200;
constexpr double upload_seconds = 120;

class Setup {
 public:
  Setup(std::string mart_path, db::OpenOptions open, const std::atomic<bool>& cancel)
      : mart_path_(std::move(mart_path)), open_(std::move(open)), cancel_(cancel) {}
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() { drop_upload(); }

  std::atomic<bool> is_over = false;

  Served<Response> respond(const Request& request) {
    TRY(check_local(request, {}));
    const std::string route = cat(request.method, ' ', request.path);
    if (route == "GET /v1/setup") return json_response(Json::object({{"max_upload_mb", max_upload_bytes >> 20}}));
    if (route == "POST /v1/setup/file") return take_file(request);
    if (route == "POST /v1/setup/confirm") return confirm(TRY(read_body(request, {{"choices", Json::Kind::array}})));
    if (request.path.starts_with("/v1/") || request.method != "GET")
      return refuse(409, "there is no mart yet; open the page to start from a file");
    return routes::page_file(request);
  }

 private:
  void drop_upload() {
    if (is_own_copy_) std::remove(upload_.c_str());
    is_own_copy_ = false;
    text_.clear();
  }

  // A file of the same name is never replaced.
  Status save(std::string name, const std::string& bytes) {
    name = one_line(repair_utf8(name.substr(name.find_last_of("/\\") + 1)));
    const std::size_t dot = name.find('.');
    if (dot == 0 || dot == std::string::npos || name.size() > longest_name || name.contains("${") ||
        name.ends_with(".yaml") || name.ends_with(".store"))
      return bad_input("give a data file with its ending, such as sales.csv");
    for (int copy = 1;; ++copy) {
      upload_ =
          path_from(folder_of(mart_path_), copy == 1 ? name : cat(name.substr(0, dot), '-', copy, name.substr(dot)));
      if (!path_exists(upload_)) break;
      if (read_file(upload_) == bytes) return {};
    }
    TRY(write_file(upload_, bytes));
    is_own_copy_ = true;
    return {};
  }

  Served<Response> take_file(const Request& request) {
    const auto name = request.parameters.find("name");
    if (name == request.parameters.end()) return refuse(400, "give the file's name as the parameter \"name\"");
    const std::scoped_lock lock(mutex_);
    drop_upload();
    TRY(save(name->second, request.body));
    auto drafted = draft();
    if (drafted) return json_response(*drafted);
    drop_upload();
    return refuse(400, replace_all(drafted.error().describe(), absolute_path(folder_of(mart_path_)) + '/', ""));
  }

  Result<Json> draft() {
    const profile::Initialized made =
        TRY(profile::init({.source = upload_, .path = mart_path_, .open = open_, .cancel = &cancel_}));
    Json guesses = Json::array();
    const auto list = [&](const profile::Guess& guess, std::size_t number,
                          std::size_t /*of*/) -> Result<profile::Verdict> {
      std::vector<std::string> choices;
      for (const profile::Guess::Choice& choice : guess.choices) choices.push_back(choice.text);
      guesses.push(Json::object({{"text", guess.text}, {"choices", choices}}));
      return profile::Verdict{.stop = number == most_guesses};
    };
    TRY(profile::review(made.text, TRY(loading::load_mart_text(made.text, mart_path_, {.open = open_})),
                        {list, [](std::string_view) {}}));
    text_ = made.text;
    return Json::object(
        {{"file", file_name(upload_)}, {"tables", made.tables}, {"left_out", made.left_out}, {"guesses", guesses}});
  }

  Served<Response> confirm(const Json& body) {
    const std::scoped_lock lock(mutex_);
    if (text_.empty()) return refuse(409, "give a file first");
    const std::vector<Json>& choices = body["choices"].items();
    const auto choose = [&](const profile::Guess& guess, std::size_t number,
                            std::size_t /*of*/) -> Result<profile::Verdict> {
      if (number > choices.size()) return profile::Verdict{.stop = true};
      const auto choice = choices[number - 1].integer();
      if (choice && (*choice < 0 || *choice >= std::ssize(guess.choices)))
        return bad_input(cat("guess ", number, " has no such choice"));
      return profile::Verdict{choice};
    };
    std::vector<std::string> unmade;
    const std::string reviewed =
        TRY(profile::review(text_, TRY(loading::load_mart_text(text_, mart_path_, {.open = open_})),
                            {choose, [&](std::string_view line) { unmade.emplace_back(line); }}));
    if (!unmade.empty()) return refuse(400, join(unmade, " "));
    if (path_exists(mart_path_))
      return refuse(409, cat(file_name(mart_path_), " has been written meanwhile; start the server again"));
    TRY(write_file(mart_path_, reviewed));
    is_own_copy_ = false;
    is_over = true;
    return Response{.headers = {{"Content-Type", "application/json"}}, .body = "{}"};
  }

  std::string mart_path_;
  db::OpenOptions open_;
  const std::atomic<bool>& cancel_;
  std::mutex mutex_;
  std::string upload_;
  bool is_own_copy_ = false;  // of a file that no mart names yet
  std::string text_;          // the draft of its mart
};

}  // namespace

void serve_setup(const Descriptor& listener, const std::string& mart_path, const db::OpenOptions& open,
                 const Signals& signals) {
  Setup setup(mart_path, open, signals.abort);
  const auto handle = [&](const Request& request, Client& /*client*/) {
    auto response = setup.respond(request);
    return response ? *std::move(response) : to_response(response.error());
  };
  serve_connections(Descriptor(fcntl(listener.number(), F_DUPFD_CLOEXEC, 0)),
                    {.limits = {.body_bytes = max_upload_bytes,
                                .client_seconds = upload_seconds,
                                .connections = 16,
                                .drain_seconds = 1},
                     .handler = handle,
                     .on_unread = [](int /*status*/) {},
                     .on_tick = [&](std::size_t /*open*/) { setup.is_over = setup.is_over || signals.drain; },
                     .on_drain = [] {},
                     .drain = setup.is_over,
                     .abort = signals.abort});
}

}  // namespace martlet::server
