#include "tpl/statement_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tpl/expression_parser.hpp"
#include "tpl/locations.hpp"

namespace heddle::tpl {

void StatementParser::parse() {
  const std::size_t mark = lexer_.mark();
  Position position = lexer_.peek().position;
  std::vector<Operation> operations(1);
  Operation& operation = operations[0];
  if (lexer_.isAt("=", 1)) {
    const Position rightSide = lexer_.peek(2).position;
    operation = parseAssignment();
    if (accesses(operation.opcode)) position = rightSide;
  } else if (lexer_.isAt(".", 1)) {
    operation = parseMethod(false);
  } else if (isAtUpdate() || lexer_.isAt("BCAS")) {
    operation = parseUpdate();
  } else if (lexer_.isAt("wait")) {
    operation = parseWait();
  } else if (lexer_.isAt("lock") || lexer_.isAt("unlock")) {
    operation = parseLock();
  } else if (lexer_.isAt("assert") || lexer_.isAt("verify")) {
    operation = parseCheck();
  } else if (lexer_.accept("fence")) {
    operations = parseFence();
  } else if (lexer_.isAt("local")) {
    throw SyntaxError(position, "a thread has one `local` line, before its statements");
  } else if (!lexer_.accept("skip")) {
    lexer_.failExpecting("a statement");
  }
  const std::string text = lexer_.textSince(mark);
  lexer_.expect(";");
  for (Operation& part : operations) {
    part.targets = {static_cast<std::uint32_t>(thread_.code.size() + 1)};
    thread_.code.push_back({std::move(part), position, text});
  }
}

void StatementParser::parseOperand(Operation& operation) {
  operation.operands.push_back(parseExpression(lexer_, [this] { return takeRegister(); }));
  operation.uses |= operation.operands.back().registers();
}

Operation StatementParser::parseAssignment() {
  const std::uint32_t destination = takeRegister();
  lexer_.expect("=");
  Operation operation{.opcode = Opcode::Assign};
  if (lexer_.isAt(".", 1)) {
    operation = parseMethod(true);
  } else if (isAtUpdate()) {
    operation = parseUpdate();
  } else if (lexer_.isAt("wait")) {
    operation = parseWait();
  } else {
    parseOperand(operation);
  }
  operation.destination = destination;
  return operation;
}

Operation StatementParser::parseMethod(bool hasDestination) {
  Operation operation{.location = takeLocation(lexer_, source_)};
  const Location& location = source_.locations[operation.location];
  lexer_.expect(".");
  const std::string atomic = hasDestination ? "load" : "store";
  const std::string plain = "na" + atomic;
  const std::string& method = location.isAtomic ? atomic : plain;
  if (lexer_.isAt(location.isAtomic ? plain : atomic)) {
    throw SyntaxError(lexer_.peek().position,
                      fmt::format("`{}` is {}atomic, so it takes `{}`", location.name,
                                  location.isAtomic ? "" : "not ", method));
  }
  if (!hasDestination && (lexer_.isAt("load") || lexer_.isAt("naload"))) {
    throw SyntaxError(lexer_.peek().position, "a load needs a register, as in `r = x.load();`");
  }
  lexer_.expect(method);
  lexer_.expect("(");
  if (hasDestination) {
    operation.opcode = location.isAtomic ? Opcode::Load : Opcode::PlainLoad;
    operation.acquires = location.isAtomic && !lexer_.isAt(")") && takeMode("acq");
  } else {
    operation.opcode = location.isAtomic ? Opcode::Store : Opcode::PlainStore;
    parseOperand(operation);
    operation.releases = location.isAtomic && lexer_.accept(",") && takeMode("rel");
  }
  lexer_.expect(")");
  return operation;
}

bool StatementParser::isAtUpdate() const {
  return lexer_.isAt("FADD") || lexer_.isAt("exchange") || lexer_.isAt("CAS");
}

Operation StatementParser::parseUpdate() {
  const std::string_view name = lexer_.take().text;
  Operation operation{.opcode = Opcode::Exchange};
  if (name == "FADD") operation.opcode = Opcode::FetchAdd;
  if (name == "CAS") operation.opcode = Opcode::Cas;
  if (name == "BCAS") operation.opcode = Opcode::BlockingCas;
  lexer_.expect("(");
  operation.location = takeAtomic();
  for (int left = isCas(operation.opcode) ? 2 : 1; left > 0; left--) {
    lexer_.expect(",");
    parseOperand(operation);
  }
  if (lexer_.accept(",")) {
    operation.acquires = takeMode("acq");
    if (!lexer_.accept(",")) lexer_.failExpecting("a write mode after the read mode");
    operation.releases = takeMode("rel");
  }
  lexer_.expect(")");
  return operation;
}

Operation StatementParser::parseWait() {
  lexer_.take();
  lexer_.expect("(");
  Operation operation{.opcode = Opcode::Wait, .location = takeAtomic()};
  lexer_.expect(",");
  parseOperand(operation);
  while (lexer_.accept(",")) {
    if (lexer_.isAt("rlx") || lexer_.isAt("acq") || lexer_.isAt("rel") || lexer_.isAt("seq_cst")) {
      operation.acquires = takeMode("acq");
      break;
    }
    parseOperand(operation);
  }
  lexer_.expect(")");
  return operation;
}

Operation StatementParser::parseLock() {
  const Expression zero = Expression::constant(0);
  Operation operation{.opcode = Opcode::Store, .releases = true, .operands = {zero}};
  if (lexer_.take().text == "lock") {
    operation = {.opcode = Opcode::BlockingCas,
                 .acquires = true,
                 .operands = {zero, Expression::constant(1)}};
  }
  lexer_.expect("(");
  operation.location = takeAtomic();
  lexer_.expect(")");
  return operation;
}

Operation StatementParser::parseCheck() {
  Operation operation{.opcode = lexer_.take().text == "assert" ? Opcode::Assert : Opcode::Skip};
  lexer_.expect("(");
  if (operation.opcode == Opcode::Assert) {
    parseOperand(operation);
  } else {
    operation.uses.set(takeRegister());
  }
  lexer_.expect(")");
  return operation;
}

std::vector<Operation> StatementParser::parseFence() {
  bool acquires = false;
  bool releases = false;
  if (lexer_.accept("(")) {
    acquires = lexer_.isAt("acq") || lexer_.isAt("acq_rel");
    releases = lexer_.isAt("rel") || lexer_.isAt("acq_rel");
    if (!acquires && !releases && !lexer_.isAt("seq_cst") && !lexer_.isAt("upd")) {
      lexer_.failExpecting("`acq`, `rel`, `acq_rel`, `seq_cst` or `upd`");
    }
    lexer_.take();
    lexer_.expect(")");
  }
  if (acquires || releases) {
    return {{.opcode = Opcode::Fence, .acquires = acquires, .releases = releases}};
  }
  std::vector<Location>& locations = source_.locations;
  if (!locations.back().isHidden) locations.push_back({.name = "(SC fences)", .isHidden = true});
  return {{.opcode = Opcode::Fence, .acquires = true},
          {.opcode = Opcode::FetchAdd,
           .acquires = true,
           .releases = true,
           .location = static_cast<std::uint32_t>(locations.size() - 1),
           .operands = {Expression::constant(0)}},
          {.opcode = Opcode::Fence, .releases = true}};
}

bool StatementParser::takeMode(std::string_view strong) {
  if (lexer_.accept(strong)) return true;
  if (!lexer_.accept("rlx")) lexer_.failExpecting(fmt::format("`rlx` or `{}`", strong));
  return false;
}

std::uint32_t StatementParser::takeAtomic() {
  const Token& name = lexer_.peek();
  const std::uint32_t location = takeLocation(lexer_, source_);
  if (!source_.locations[location].isAtomic) {
    throw SyntaxError(
        name.position,
        fmt::format("`{}` is not atomic, so it takes only `naload` and `nastore`", name.text));
  }
  return location;
}

std::uint32_t StatementParser::takeRegister() {
  const Token& name = lexer_.expectName("a register");
  const auto found = std::ranges::find(thread_.registers, name.text);
  if (found != thread_.registers.end()) return found - thread_.registers.begin();
  if (findLocation(source_, name.text) != kNone) {
    throw SyntaxError(name.position,
                      fmt::format("`{}` is shared, and only a register can stand here; give its "
                                  "load or store a statement of its own",
                                  name.text));
  }
  throw SyntaxError(name.position,
                    fmt::format("`{}` is not among the locals of `{}`", name.text, thread_.name));
}

}  // namespace heddle::tpl
