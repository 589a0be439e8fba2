// Builds the tree from yaml-cpp's events, since its own nodes let repeated keys pass and know no merge keys.
#include "mart/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <spanstream>

#include "base/text.h"

namespace martlet::mart::yaml {
namespace {

using Kind = Node::Kind;

// Between braces or brackets, yaml-cpp ends plain text at a question mark, which YAML allows: {question: Who pays?}.
// So those that follow other text go through it as a code point that Unicode keeps for a program's own use.
constexpr std::string_view question_mark_stand_in = "\uFDD0";

std::string with_question_marks_hidden(std::string_view text) {
  std::string out;
  char before = '\n';
  for (const char& c : text) {
    const bool hide = c == '?' && !std::string_view("\n[{,-").contains(before);
    out += hide ? question_mark_stand_in : std::string_view(&c, 1);
    if (c != ' ') before = c;
  }
  return out;
}

class Builder final : public YAML::EventHandler {
 public:
  Builder(std::string_view text, std::string path) : text_(text), path_(std::move(path)) {}

  // Throws YAML::Exception, which is also the only way in which an event can stop the parser.
  Node build() {
    std::ispanstream stream(text_);
    YAML::Parser parser(stream);
    parser.HandleNextDocument(*this);
    Node first = std::exchange(root_, {});
    for (int more = 0; more < 2 && parser.HandleNextDocument(*this); ++more) {
      if (!root_.blank() || more > 0) stop(root_.place, "the file must hold one document, and another starts here");
    }
    return first;
  }
  [[nodiscard]] int last_scalar_line() const { return last_scalar_line_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node = start(Kind::null, mark);
    // As a key, `null` is a name like any other.
    if (wants_key() && iequals(source(mark, 4), "null")) node.kind = Kind::scalar, node.text = source(mark, 4);
    add(std::move(node), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = start(Kind::scalar, mark);
    if (tag.size() > 1 && tag.starts_with('!')) stop(node.place, "text that starts with ! needs quotes");
    node.text = replace_all(value, question_mark_stand_in, "?");
    node.quoted = tag == "!";
    if (source(mark, 1) == "|") node.block_line = node.place.line + 1;
    last_scalar_line_ = node.place.line;
    spend(value.size(), node.place);
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) stop(place_of(mark), "an alias cannot stand inside its own anchor");
    Node node = copy(found->second, place_of(mark), open_.size());
    node.place = place_of(mark);
    add(std::move(node), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(start(Kind::list, mark), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(start(Kind::map, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;           // that waits for its value
    std::map<std::string, int> lines;  // of the keys so far
    std::vector<Node> merged;
  };

  [[noreturn]] static void stop(const Place& place, const std::string& message) {
    YAML::Mark mark;
    mark.line = place.line - 1;
    throw YAML::RepresentationException(mark, message);
  }

  [[nodiscard]] Place place_of(const YAML::Mark& mark) const { return {path_, mark.line + 1, mark.column + 1}; }
  [[nodiscard]] std::string_view source(const YAML::Mark& mark, std::size_t size) const {
    return text_.substr(std::min<std::size_t>(mark.pos, text_.size()), size);
  }
  [[nodiscard]] bool wants_key() const {
    return !open_.empty() && open_.back().node.is(Kind::map) && !open_.back().key;
  }

  void spend(std::size_t bytes, const Place& place) {
    spent_ += bytes;
    if (spent_ > max_tree_bytes) stop(place, "the file is too large once its aliases are written out");
  }

  static void check_depth(std::size_t depth, const Place& place) {
    if (depth > max_depth) stop(place, cat("lists and mappings nest more than ", max_depth, " deep"));
  }

  Node start(Kind kind, const YAML::Mark& mark) {
    Node node{.kind = kind, .place = place_of(mark)};
    if (!open_.empty()) node.key = open_.back().key ? open_.back().key->text : open_.back().node.key;
    spend(sizeof(Node) + path_.size() + node.key.size(), node.place);
    return node;
  }

  void spend_on(const Node& node, const Place& place, std::size_t depth) {
    check_depth(depth, place);
    spend(sizeof(Node) + path_.size() + node.key.size() + node.text.size(), place);
    for (const Node& child : node.children) spend_on(child, place, depth + 1);
  }

  Node copy(const Node& node, const Place& place, std::size_t depth) {
    spend_on(node, place, depth);
    return node;
  }

  void open(Node node, YAML::anchor_t anchor) {
    check_depth(open_.size() + 1, node.place);
    open_.push_back({.node = std::move(node), .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    // A mapping's own keys win over merged ones, and earlier merges over later.
    for (Node& member : done.merged) {
      if (done.lines.emplace(member.key, member.place.line).second) done.node.children.push_back(std::move(member));
    }
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy(node, node.place, 0);
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.is(Kind::list)) {
      open_.back().node.children.push_back(std::move(node));
    } else if (wants_key()) {
      if (!node.is(Kind::scalar)) stop(node.place, "a key must be a name");
      open_.back().key = std::move(node);
    } else {
      add_member(open_.back(), std::move(node));
    }
  }

  static void add_member(Open& map, Node value) {
    Node key = *std::exchange(map.key, std::nullopt);
    value.key = std::move(key.text);
    value.place = std::move(key.place);
    if (value.key == "<<") return merge(map, std::move(value));
    const auto [first, is_new] = map.lines.emplace(value.key, value.place.line);
    if (!is_new) stop(value.place, cat("duplicate key ", shown(value.key), ", first given on line ", first->second));
    map.node.children.push_back(std::move(value));
  }

  static void merge(Open& map, Node value) {
    if (!value.is(Kind::list) && !value.is(Kind::map)) stop(value.place, "<< takes a mapping, or a list of mappings");
    for (Node& child : value.children) {
      value.is(Kind::list) ? merge(map, std::move(child)) : map.merged.push_back(std::move(child));
    }
  }

  std::string_view text_;
  std::string path_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  Node root_;
  std::size_t spent_ = 0;
  int last_scalar_line_ = 0;
};

// Where the text ends in a newline, yaml-cpp takes all that follows an open quote for one last scalar.
int line_of_open_quote(const std::string& text, const std::string& path) {
  const std::string ended = text + '\n';
  Builder builder(ended, path);
  try {
    builder.build();
  } catch (const YAML::Exception&) {
    return builder.last_scalar_line();
  }
  return builder.last_scalar_line();
}

std::string explain(const std::string& cause, std::string_view line) {
  namespace causes = YAML::ErrorMsg;
  if (line.substr(0, line.find_first_not_of(" \t")).contains('\t')) return "indent with spaces, not tabs";
  if (cause == causes::MAP_VALUE) return "check the indentation, and put text that holds \": \" in quotes";
  if (cause == causes::END_OF_MAP || cause == causes::END_OF_SEQ) {
    return "check the indentation, and that nothing follows a closing quote or bracket";
  }
  if (cause == causes::END_OF_MAP_FLOW) return "a { is not closed, or text inside it needs quotes";
  if (cause == causes::END_OF_SEQ_FLOW) return "a [ is not closed, or text inside it needs quotes";
  return cause;
}

std::unexpected<Error> syntax_error(const YAML::Exception& error, const std::string& text, const std::string& path) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    return bad_input("not valid YAML: a quote is never closed", {path, line_of_open_quote(text, path)});
  }
  const auto lines = split(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
  const int line = std::clamp<int>(error.mark.line + 1, 1, lines.size());
  return bad_input("not valid YAML: " + explain(error.msg, lines[line - 1]), {path, line});
}

}  // namespace

Result<Node> parse(std::string_view bytes, const std::string& path) {
  const std::string decoded(bytes);
  const std::string text = with_question_marks_hidden(replace_all(replace_all(decoded, "\r\n", "\n"), "\r", "\n"));
  // yaml-cpp takes this byte for the end of the file.
  if (text.contains('\4')) return bad_input("this is not a text file", {path});
  // With a comment last, an open quote is an error. Without one it would swallow the rest, roles and all, in silence.
  const std::string closed = text + "\n#";
  try {
    return Builder(closed, path).build();
  } catch (const YAML::RepresentationException& error) {
    return bad_input(error.msg, {path, error.mark.line + 1});
  } catch (const YAML::Exception& error) {
    return syntax_error(error, text, path);
  }
}

}  // namespace martlet::mart::yaml
