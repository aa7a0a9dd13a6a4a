// A thread's registers and its control flow.
#include "tpl/thread_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tpl/locations.hpp"
#include "tpl/statement_parser.hpp"

namespace heddle::tpl {
namespace {

class ThreadParser {
 public:
  ThreadParser(Lexer& lexer, Source& source, Thread& thread)
      : lexer_(lexer), source_(source), thread_(thread), simple_(lexer, source, thread) {}

  void parse() {
    lexer_.expect("{");
    if (lexer_.accept("local")) parseRegisters();
    while (!lexer_.isAt("}")) parseStatement();
    const std::uint32_t end = add(Opcode::End, lexer_.take().position, {});
    for (const std::uint32_t assumption : assumptions_) {
      thread_.code[assumption].targets.push_back(end);
    }
    for (const auto& [jump, label] : jumps_) {
      const auto found = labels_.find(label.text);
      if (found == labels_.end()) {
        throw SyntaxError(label.position,
                          fmt::format("`{}` has no label `{}`", thread_.name, label.text));
      }
      thread_.code[jump].targets = {found->second};
    }
  }

 private:
  [[nodiscard]] std::uint32_t here() const { return thread_.code.size(); }

  std::uint32_t add(Opcode opcode, Position position, std::vector<std::uint32_t> targets) {
    thread_.code.push_back({{.opcode = opcode, .targets = std::move(targets)}, position});
    return here() - 1;
  }

  // After its keyword. Its second target, for a condition that fails, is still to be added.
  std::uint32_t addBranch(Position position, bool needsParentheses) {
    const std::size_t keyword = lexer_.mark() - 1;
    if (needsParentheses) lexer_.expect("(");
    const std::uint32_t branch = add(Opcode::Branch, position, {here() + 1});
    simple_.parseOperand(thread_.code[branch]);
    if (needsParentheses) lexer_.expect(")");
    thread_.code[branch].text = lexer_.textSince(keyword);
    return branch;
  }

  void landHere(std::uint32_t jump) { thread_.code[jump].targets.push_back(here()); }

  void parseRegisters() {
    std::vector<std::string>& registers = thread_.registers;
    do {
      const Token& name = lexer_.expectName("a register's name");
      if (findLocation(source_, name.text) != kNone) {
        throw SyntaxError(name.position,
                          fmt::format("`{}` is shared, so it cannot be local too", name.text));
      }
      if (std::ranges::find(registers, name.text) != registers.end()) {
        throw SyntaxError(name.position, fmt::format("`{}` is declared twice", name.text));
      }
      if (registers.size() == kMostRegisters) {
        throw SyntaxError(name.position,
                          fmt::format("a thread may have at most {} registers", kMostRegisters));
      }
      if (lexer_.isAt("=")) {
        throw SyntaxError(lexer_.peek().position,
                          "a register starts at 0; give it another value in a statement");
      }
      registers.emplace_back(name.text);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parseBlock() {
    const Lexer::Nesting nesting(lexer_);
    lexer_.expect("{");
    while (!lexer_.accept("}")) parseStatement();
  }

  void parseStatement() {
    if (lexer_.peek().kind == Token::Kind::End) lexer_.failExpecting("`}`");
    while (lexer_.isAt(":", 1)) {
      const Token& label = lexer_.expectName("a label");
      if (!labels_.emplace(label.text, here()).second) {
        throw SyntaxError(label.position, fmt::format("the label `{}` is used twice", label.text));
      }
      lexer_.take();
    }
    const Position position = lexer_.peek().position;
    if (lexer_.isAt("goto")) {
      parseGoto();
    } else if (lexer_.accept("if")) {
      parseIf(position);
    } else if (lexer_.accept("while")) {
      const std::uint32_t branch = addBranch(position, false);
      parseBlock();
      add(Opcode::Skip, position, {branch});
      landHere(branch);
    } else if (lexer_.accept("oneof")) {
      parseOneof(position);
    } else if (lexer_.isAt("(", 1) && lexer_.accept("assume")) {
      assumptions_.push_back(addBranch(position, true));
      lexer_.expect(";");
    } else {
      simple_.parse();
    }
  }

  void parseGoto() {
    const std::uint32_t jump = add(Opcode::Skip, lexer_.take().position, {});
    jumps_.emplace_back(jump, lexer_.expectName("a label"));
    lexer_.expect(";");
  }

  void parseIf(Position position) {
    const std::uint32_t branch = addBranch(position, false);
    if (lexer_.isAt("goto")) {
      parseGoto();
      return landHere(branch);
    }
    if (!lexer_.isAt("{")) lexer_.failExpecting("`{` or `goto`");
    parseBlock();
    if (!lexer_.accept("else")) return landHere(branch);
    const std::uint32_t jump = add(Opcode::Skip, position, {});
    landHere(branch);
    parseBlock();
    landHere(jump);
  }

  void parseOneof(Position position) {
    const std::uint32_t choice = add(Opcode::Choose, position, {});
    std::vector<std::uint32_t> exits;
    lexer_.expect("(");
    do {
      landHere(choice);
      parseBlock();
      exits.push_back(add(Opcode::Skip, position, {}));
    } while (lexer_.isAt("{"));
    lexer_.expect(")");
    lexer_.expect(";");
    for (const std::uint32_t jump : exits) landHere(jump);
  }

  Lexer& lexer_;
  const Source& source_;
  Thread& thread_;
  StatementParser simple_;
  std::map<std::string_view, std::uint32_t> labels_;
  std::vector<std::pair<std::uint32_t, Token>> jumps_;
  std::vector<std::uint32_t> assumptions_;
};

}  // namespace

void parseThread(Lexer& lexer, Source& source) {
  const Token& name = lexer.expectName("a thread's name");
  if (std::ranges::find(source.threads, name.text, &Thread::name) != source.threads.end()) {
    throw SyntaxError(name.position, fmt::format("two threads are named `{}`", name.text));
  }
  ThreadParser(lexer, source, source.threads.emplace_back(Thread{std::string(name.text)})).parse();
}

}  // namespace heddle::tpl
