// The declarations at the top of a program.
#include "tpl/parser.hpp"

#include <fmt/core.h>

#include "tpl/locations.hpp"
#include "tpl/thread_parser.hpp"

namespace heddle::tpl {
namespace {

std::uint8_t parseValue(Lexer& lexer, const Source& source) {
  const Token& token = lexer.peek();
  const std::int32_t value = lexer.expectNumber();
  if (token.text.size() > 1 && token.text[0] == '0') {
    throw SyntaxError(token.position, "write this value without a leading 0");
  }
  if (value >= source.modulus) {
    throw SyntaxError(token.position,
                      fmt::format("{} is above the greatest value, {}; see `max_value`", value,
                                  source.modulus - 1));
  }
  return value;
}

void parseLocations(Lexer& lexer, Source& source, bool isAtomic) {
  do {
    const Token& name = lexer.expectName("a location's name");
    if (findLocation(source, name.text) != kNone) {
      throw SyntaxError(name.position, fmt::format("`{}` is declared twice", name.text));
    }
    if (source.locations.size() == kMostLocations) {
      throw SyntaxError(name.position,
                        fmt::format("a program may have at most {} locations", kMostLocations));
    }
    const std::uint8_t initial = lexer.accept("=") ? parseValue(lexer, source) : 0;
    source.locations.push_back({std::string(name.text), initial, isAtomic});
  } while (lexer.accept(","));
  lexer.expect(";");
}

// The monitor infers what to track, so such a line is only checked.
void parseTrack(Lexer& lexer, const Source& source) {
  static_cast<void>(takeLocation(lexer, source));
  lexer.expect(":");
  if (!lexer.accept("all")) {
    do {
      parseValue(lexer, source);
    } while (lexer.accept(","));
  }
  lexer.expect(";");
}

void rejectMisplaced(const Lexer& lexer) {
  for (const char* word : {"max_value", "global", "na", "track"}) {
    if (!lexer.isAt(word)) continue;
    throw SyntaxError(lexer.peek().position,
                      fmt::format("`{}` is out of place; the order is `max_value`, one `global` "
                                  "line, one `na` line, `track` lines, and the threads",
                                  word));
  }
}

}  // namespace

Source parse(std::string_view text) {
  Lexer lexer(text);
  Source source;
  if (lexer.accept("max_value")) {
    const Position position = lexer.peek().position;
    const std::int32_t greatest = lexer.expectNumber();
    if (greatest < 1 || greatest > 255) {
      throw SyntaxError(position, "`max_value` must be from 1 to 255");
    }
    source.modulus = greatest + 1;
    lexer.expect(";");
  }
  lexer.expect("global");
  parseLocations(lexer, source, true);
  if (lexer.accept("na")) parseLocations(lexer, source, false);
  while (lexer.accept("track")) parseTrack(lexer, source);
  do {
    rejectMisplaced(lexer);
    if (source.threads.size() == kMostThreads && lexer.isAt("fn")) {
      throw SyntaxError(lexer.peek().position,
                        fmt::format("a program may have at most {} threads", kMostThreads));
    }
    lexer.expect("fn");
    parseThread(lexer, source);
  } while (lexer.peek().kind != Token::Kind::End);
  return source;
}

}  // namespace heddle::tpl
