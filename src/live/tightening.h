// A changed mart file that cannot be served, as it is broken or may be half written, still has its restrictions obeyed.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mart/mart.h"
#include "mart/yaml.h"

namespace martlet::live {

struct HeldFile {
  mart::yaml::Node root;
  bool is_sound = false;        // it is a mart that could be served, so a role or table that it lacks was taken out
  bool denies_on_doubt = true;  // whether what cannot be understood in it denies everything that it may concern
};

// Of text that is not YAML as a whole: those of its top-level keys that can be read alone.
mart::yaml::Node readable_sections(const std::string& text, const std::string& path);

// The mart that `served` describes, with every restriction of `held` added. A role whose new rules cannot be understood
// is denied everything, and so is everyone where that is true of new tenants or of a mart's first roles.
// `read` makes a mart of a tree.
Result<mart::Mart> tightened(const mart::yaml::Node& served, const std::vector<HeldFile>& held,
                             const std::function<Result<mart::Mart>(const mart::yaml::Node&)>& read);

}  // namespace martlet::live
