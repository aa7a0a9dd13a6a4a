#include "litmus/listing.hpp"

#include <fmt/format.h>

namespace heddle::litmus {
namespace {

using Form = Proposition::Form;

std::string nameOf(const LitmusTest& test, Observable observable) {
  const std::string& name = test.variable(observable).name;
  return observable.thread ? fmt::format("{}:{}", *observable.thread, name)
                           : fmt::format("[{}]", name);
}

std::string equation(const LitmusTest& test, Observable subject, Integer value) {
  return nameOf(test, subject) + "=" + test.format(value, test.variable(subject).type());
}

// `outer` is the connective around the proposition. `Not` stands for none, since a negation has
// parentheses of its own.
std::string show(const LitmusTest& test, const Proposition& proposition, Form outer = Form::Not) {
  const Form form = proposition.form;
  if (form == Form::Equals) {
    if (!proposition.other) return equation(test, proposition.subject, proposition.constant);
    return nameOf(test, proposition.subject) + "=" + nameOf(test, *proposition.other);
  }
  if (form == Form::Not) return fmt::format("not ({})", show(test, proposition.operands[0]));
  if (proposition.operands.empty()) return form == Form::All ? "true" : "false";

  std::vector<std::string> operands;
  operands.reserve(proposition.operands.size());
  for (const Proposition& operand : proposition.operands)
    operands.push_back(show(test, operand, form));
  const char* connective = form == Form::All ? " /\\ " : form == Form::Any ? " \\/ " : " => ";
  const std::string text = fmt::format("{}", fmt::join(operands, connective));
  const bool bindsLoosely = outer != Form::Not && (form > outer || form == Form::Implies);
  return bindsLoosely ? "(" + text + ")" : text;
}

struct Claim {
  const char* kind;
  const char* quantifier;
  bool isMet;
};

Claim claimOf(Quantifier quantifier, const Observations& seen) {
  if (quantifier == Quantifier::Exists) return {"Allowed", "exists", seen.positive > 0};
  if (quantifier == Quantifier::NotExists) return {"Forbidden", "~exists", seen.positive == 0};
  return {"Required", "forall", seen.negative == 0};
}

}  // namespace

report::LitmusOutcome summarise(const LitmusTest& test, const Observations& seen) {
  const Claim claim = claimOf(test.quantifier, seen);
  const char* observation = seen.positive == 0   ? "Never"
                            : seen.negative == 0 ? "Always"
                                                 : "Sometimes";
  std::string text =
      fmt::format("Test {} {}\nStates {}\n", test.name, claim.kind, seen.states.size());
  for (const std::vector<Integer>& state : seen.states) {
    for (std::size_t index = 0; index < state.size(); index++) {
      text += (index == 0 ? "" : " ") + equation(test, test.shown[index], state[index]) + ";";
    }
    text += '\n';
  }
  if (seen.hasCutLoop) text += "Loop ";
  text += seen.isUndefined ? "Undef" : claim.isMet ? "Ok" : "No";
  // Witnesses count for and against the whole claim, so `~exists` swaps them.
  const bool swaps = test.quantifier == Quantifier::NotExists;
  text += fmt::format("\nWitnesses\nPositive: {} Negative: {}\n",
                      swaps ? seen.negative : seen.positive, swaps ? seen.positive : seen.negative);
  if (seen.isUndefined) text += "Flag *undef*\n";
  text += fmt::format("Condition {} ({})\n", claim.quantifier, show(test, test.condition));
  text += fmt::format("Observation {} {} {} {}\n", test.name, observation, seen.positive,
                      seen.negative);
  return {.states = seen.states.size(), .observation = observation, .listing = text};
}

}  // namespace heddle::litmus
