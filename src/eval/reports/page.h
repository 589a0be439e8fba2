// A page of web/report and its data, as one file that loads nothing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace martlet::eval {

// What it has besides the modules and styles that all the pages share.
struct Page {
  std::string_view title;
  std::string_view without_script;        // what to tell a reader who has no JavaScript
  std::vector<std::string_view> modules;  // each after those that it imports
  std::string_view style;
  bool has_worker = false;  // from its own origin
};

std::string page_html(const Page& page, std::string_view json);

}  // namespace martlet::eval
