// Reads JSON through nlohmann's event interface, which hands over each number's digits.
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/text.h"

namespace martlet {

class JsonReader {
 public:
  bool null() { return add({}); }
  bool boolean(bool truth) { return add(truth); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double /*rounded*/, const std::string& digits) { return add({Json::Kind::number, digits}); }
  bool string(std::string& text) { return add(std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    open_.back().members_.emplace_back(std::move(name), Json());
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) {
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    problem_ = cat("not valid JSON at byte ", position, ": ", cause.substr(0, cause.find("; last read")));
    return false;
  }

  Result<Json> read(std::string_view text) {
    if (!nlohmann::json::sax_parse(text, this)) return bad_input(problem_);
    return std::move(done_);
  }

 private:
  bool add(Json value) {
    if (open_.empty()) {
      done_ = std::move(value);
    } else if (open_.back().is(Json::Kind::array)) {
      open_.back().push(std::move(value));
    } else {
      open_.back().members_.back().second = std::move(value);
    }
    return true;
  }
  bool open(Json container) {
    open_.push_back(std::move(container));
    if (open_.size() > Json::max_depth) problem_ = cat("JSON is nested deeper than ", Json::max_depth, " levels");
    return problem_.empty();
  }
  bool close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  std::vector<Json> open_;
  Json done_;
  std::string problem_;
};

Result<Json> Json::parse(std::string_view text) { return JsonReader().read(text); }

}  // namespace martlet
