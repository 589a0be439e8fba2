// ask MART SCHEMA TENANT QUESTION: prints the SQL that answers the question for that tenant.
#include <fstream>
#include <iostream>
#include <martlet/martlet.hpp>
#include <sstream>

namespace {

std::string text_of(const char* path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("usage: ask MART SCHEMA TENANT QUESTION");
  const martlet::Mart mart(text_of(argv[1]), text_of(argv[2]));
  martlet::Caller caller;
  caller.tenant = argv[3];
  const martlet::Decision decision = mart.ask(caller, argv[4]);
  std::cout << (decision.approved() ? decision.sql : decision.message) << '\n';
  return decision.approved() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
