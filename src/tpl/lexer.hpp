// The tokens of TPL, and a cursor over them for the parsers.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "tpl/source.hpp"

namespace heddle::tpl {

constexpr std::size_t kMostBytes = 1 << 20;
constexpr std::size_t kDeepestNesting = 200;

// Thrown for bad syntax, a broken static rule, or a program beyond a limit.
struct SyntaxError : std::runtime_error {
  SyntaxError(Position where, const std::string& message)
      : std::runtime_error(message), position(where) {}
  Position position;
};

struct Token {
  enum class Kind : std::uint8_t { Word, Number, Symbol, End };
  Kind kind = Kind::End;
  std::string_view text;
  Position position;
};

[[nodiscard]] std::string_view withoutByteOrderMark(std::string_view text);

// Whatever expects something throws SyntaxError if it is not there.
class Lexer {
 public:
  // Counts one level of recursion for as long as it exists.
  class Nesting {
   public:
    explicit Nesting(Lexer& lexer);
    ~Nesting() { lexer_.depth_--; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Lexer& lexer_;
  };

  // The text must outlive the lexer.
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool isAt(std::string_view text, std::size_t ahead = 0) const {
    return peek(ahead).text == text;
  }
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // A word that is not reserved. `what` is as in "a register".
  const Token& expectName(std::string_view what);
  std::int32_t expectNumber();
  [[noreturn]] void failExpecting(std::string_view what) const;

  [[nodiscard]] std::size_t mark() const { return next_; }
  // The tokens since then, with one space for each gap.
  [[nodiscard]] std::string textSince(std::size_t mark) const;

 private:
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace heddle::tpl
