// Martlet's guard and reader for C++17 and later. It is written over martlet.h, so any compiler can use the library.
//
// Ownership: a Mart owns what it opened, and can be moved. Decisions are plain values.
// Threads: its const methods may be called from any number of threads at once.
// Failure: the constructor throws martlet::OpenError. The other methods throw only std::bad_alloc, and report in a Decision.
#pragma once

#include <martlet/martlet.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace martlet {
inline namespace v1 {

struct Caller {
  std::optional<std::string> role;
  std::optional<std::string> tenant;
  std::map<std::string, std::string> attributes;
};

// martlet_result says what each member is.
struct Decision {
  martlet_outcome outcome = MARTLET_FAILED;
  std::string sql;
  std::string time_zone;
  std::size_t max_rows = 0;
  bool may_quote_hidden = false;
  std::string message;
  std::string json;

  [[nodiscard]] bool approved() const { return outcome == MARTLET_APPROVED; }
};

struct OpenError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Mart {
 public:
  // As martlet_run. If it throws, the query has failed.
  using Run = std::function<std::string(const std::string& request)>;

  Mart(const std::string& mart, const std::string& schema, Run run = {}) : run_(std::make_unique<Run>(std::move(run))) {
    martlet_result* failure = nullptr;
    mart_.reset(martlet_open(mart.c_str(), schema.c_str(), *run_ ? relay : nullptr, run_.get(), &failure));
    if (!mart_) throw OpenError(taken(failure).message);
  }

  [[nodiscard]] Decision check(const Caller& caller, std::string_view sql) const {
    return as(caller, [&](const martlet_caller* who) { return martlet_check(mart_.get(), who, sql.data(), sql.size()); });
  }
  [[nodiscard]] Decision ask(const Caller& caller, const std::string& question) const {
    return as(caller, [&](const martlet_caller* who) { return martlet_ask(mart_.get(), who, question.c_str()); });
  }
  [[nodiscard]] Decision ask_form(const Caller& caller, const std::string& form) const {
    return as(caller, [&](const martlet_caller* who) { return martlet_ask_form(mart_.get(), who, form.c_str()); });
  }

 private:
  static const char* relay(void* run, const char* request) noexcept try {
    thread_local std::string reply;
    reply = (*static_cast<Run*>(run))(request);
    return reply.c_str();
  } catch (...) {
    return R"({"error": "the query failed"})";
  }

  static Decision taken(martlet_result* given) {
    const std::unique_ptr<martlet_result, decltype(&martlet_free)> result(given, martlet_free);
    if (!result) throw std::bad_alloc();
    return {result->outcome, result->sql, result->time_zone, result->max_rows, result->may_quote_hidden != 0, result->message, result->json};
  }

  template <class Call>
  static Decision as(const Caller& caller, const Call& call) {
    // Cut short at a NUL, "acme\0x" would be acme.
    bool whole = true;
    const auto text = [&](const std::string& value) {
      whole = whole && std::char_traits<char>::length(value.c_str()) == value.size();
      return value.c_str();
    };
    std::vector<const char*> attributes;
    for (const auto& [name, value] : caller.attributes) attributes.insert(attributes.end(), {text(name), text(value)});
    attributes.push_back(nullptr);
    const martlet_caller who{caller.role ? text(*caller.role) : nullptr, caller.tenant ? text(*caller.tenant) : nullptr, attributes.data()};
    return whole ? taken(call(&who)) : Decision{MARTLET_FAILED, "", "", 0, false, "the caller holds a NUL byte", "{}"};
  }

  std::unique_ptr<Run> run_;
  std::unique_ptr<martlet_mart, decltype(&martlet_close)> mart_{nullptr, martlet_close};
};

}  // namespace v1
}  // namespace martlet
