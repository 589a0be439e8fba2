// A YAML file as lines, edited in place by the positions that the parser gives, so that all else stays byte for byte.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "loading/mart.h"
#include "mart/yaml.h"
#include "profile/output/render.h"

namespace martlet::profile {

// Nodes are those of the last parse(). Edits wait for commit(), so that their positions hold until then.
class YamlText {
 public:
  using Node = mart::yaml::Node;

  YamlText(const std::vector<std::string>& lines, std::string path);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Result<Node> parse() const { return loading::parse_yaml(text(), path_); }
  [[nodiscard]] bool was_added(int line) const { return lines_[line - 1].added; }
  // The child of a node that starts a line and takes in this one; null if none does.
  [[nodiscard]] const Node* child_at(const Node& parent, int line) const;

  // Each is false, and does nothing, where the node shares its line with others, as inside brackets.
  bool comment_out(const Node& node);
  bool add_children(const Node& parent, const std::vector<Entry>& entries, bool commented_out);
  bool replace_value(const Node& node, const std::string& value);
  // To a list, or as keys to a map; in brackets or not.
  bool add_values(const Node& node, const std::vector<std::string>& values);
  // A top-level entry, after the last one.
  void add_section(const Node& root, const Entry& section, bool commented_out);
  void commit();

 private:
  struct TextLine {
    std::string text;
    bool added = false;
    std::vector<std::string> waiting;  // to go after it
  };

  [[nodiscard]] bool starts_line(const Node& node) const;
  [[nodiscard]] std::size_t indent_of(const Node& node) const;
  [[nodiscard]] std::size_t last_line(const Node& node) const;  // from 0
  void add_after(std::size_t line, const Entry& entry, std::size_t indent, bool commented_out);

  std::vector<TextLine> lines_;
  std::string path_;
};

}  // namespace martlet::profile
