#include "runtime/time/solver.hpp"

#include <dlfcn.h>
#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <algorithm>
#include <memory>

#include "runtime/core/fatal.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime::time {
namespace {

// The cost grows steeply with the variables. Steps, unlike seconds, run out alike in every process.
constexpr std::size_t kMaxVariables = 32;
constexpr unsigned long kMaxSteps = 300'000;

const CheckState<void*> library;

// Few checks need the library, so it is loaded on demand. It gets a namespace of its own, since the
// program may link it or GMP too, and those copies must not be able to run.
void* findFunction(const char* name) {
  if (*library == nullptr) *library = dlmopen(LM_ID_NEWLM, HEDDLE_ISL_SONAME, RTLD_LAZY);
  void* const function = *library != nullptr ? dlsym(*library, name) : nullptr;
  if (function == nullptr) giveUp("cannot load " HEDDLE_ISL_SONAME ", which comparing times needs");
  return function;
}
#define ISL(name) reinterpret_cast<decltype(&isl_##name)>(findFunction("isl_" #name))

struct FreeContext {
  void operator()(isl_ctx* context) const { ISL(ctx_free)(context); }
};
const CheckState<std::unique_ptr<isl_ctx, FreeContext>> sharedContext;

// Each isl function consumes its arguments, and passes on the null that stands for an error.
class Problem {
 public:
  // Beside the variables of these terms, it has `extras` more dimensions.
  explicit Problem(std::span<const Term> terms, std::size_t extras = 0) : extras_(extras) {
    for (const Term term : terms)
      forEachVariable(term, [&](Term variable) { variables_.push_back(variable); });
    std::ranges::sort(variables_, {}, [](Term variable) { return nodeOf(variable).variable; });
    variables_.erase(std::ranges::unique(variables_).begin(), variables_.end());
    if (*sharedContext == nullptr) sharedContext->reset(ISL(ctx_alloc)());
    context_ = sharedContext->get();
    ISL(options_set_on_error)(context_, ISL_ON_ERROR_CONTINUE);
    ISL(ctx_set_max_operations)(context_, kMaxSteps);
    ISL(ctx_reset_operations)(context_);
  }

  Solution solve(std::span<const Term> tests, bool wantsValues) {
    if (variables_.size() > kMaxVariables) return {Solution::Kind::TooHard};
    isl_set* set = solutions(tests);
    const isl_bool isEmpty = ISL(set_is_empty)(set);
    if (isEmpty != isl_bool_false || !wantsValues) {
      ISL(set_free)(set);
      if (isEmpty == isl_bool_error) return {Solution::Kind::TooHard};
      return {isEmpty == isl_bool_true ? Solution::Kind::None : Solution::Kind::Found};
    }
    isl_point* point = ISL(set_sample_point)(ISL(set_lexmin)(set));
    Solution solution{Solution::Kind::Found};
    for (const Term variable : variables_) {
      isl_val* value = ISL(point_get_coordinate_val)(point, isl_dim_set, positionOf(variable));
      if (value == nullptr) solution.kind = Solution::Kind::TooHard;
      solution.values.emplace_back(variable, ISL(val_get_num_si)(value));
      ISL(val_free)(value);
    }
    ISL(point_free)(point);
    return solution;
  }

  bool addsNothing(std::span<const Possibilities> states, std::span<const Term> hidden) {
    if (variables_.size() > kMaxVariables) return false;
    isl_set* earlier = ISL(set_empty)(space());
    for (const Possibilities& state : states.first(states.size() - 1))
      earlier = ISL(set_union)(earlier, project(state, hidden));
    isl_set* latest = project(states.back(), hidden);
    const bool isSubset = ISL(set_is_subset)(latest, earlier) == isl_bool_true;
    ISL(set_free)(latest);
    ISL(set_free)(earlier);
    return isSubset;
  }

 private:
  // The extra dimensions are the time, and then the values.
  [[nodiscard]] isl_set* project(const Possibilities& state, std::span<const Term> hidden) const {
    isl_set* set = solutions(state.tests);
    auto extra = static_cast<int>(variables_.size());
    for (const Term least : state.leastTimes)
      set = ISL(set_intersect)(set, ISL(pw_aff_ge_set)(dimension(extra), expression(least)));
    for (const Term value : state.values)
      set = ISL(set_intersect)(set, ISL(pw_aff_eq_set)(dimension(++extra), expression(value)));
    for (const Term variable : variables_) {
      if (std::ranges::count(hidden, variable) != 0)
        set = ISL(set_eliminate)(set, isl_dim_set, positionOf(variable), 1);
    }
    return set;
  }

  [[nodiscard]] isl_pw_aff* dimension(int position) const {
    return ISL(pw_aff_var_on_domain)(ISL(local_space_from_space)(space()), isl_dim_set, position);
  }

  [[nodiscard]] int positionOf(Term variable) const {
    return static_cast<int>(std::ranges::find(variables_, variable) - variables_.begin());
  }

  [[nodiscard]] isl_space* space() const {
    return ISL(space_set_alloc)(context_, 0, static_cast<unsigned>(variables_.size() + extras_));
  }

  [[nodiscard]] isl_val* number(Wide value) const {
    const Wide magnitude = value < 0 ? -value : value;
    isl_val* result = ISL(val_int_from_chunks)(context_, 2, sizeof(std::uint64_t), &magnitude);
    return value < 0 ? ISL(val_neg)(result) : result;
  }

  [[nodiscard]] isl_pw_aff* expression(Term term) const {
    const Node& node = nodeOf(term);
    const auto part = [&](std::size_t index) { return expression(node.parts[index].term); };
    if (node.kind == Node::Kind::Variable) return dimension(positionOf(term));
    if (node.kind == Node::Kind::Floor)
      return ISL(pw_aff_floor)(ISL(pw_aff_scale_down_val)(part(0), number(node.constant)));
    if (node.kind == Node::Kind::Conditional) {
      isl_set* holds = ISL(pw_aff_nonneg_set)(part(0));
      isl_pw_aff* ifHolds = ISL(pw_aff_intersect_domain)(part(1), ISL(set_copy)(holds));
      return ISL(pw_aff_union_add)(ifHolds, ISL(pw_aff_subtract_domain)(part(2), holds));
    }
    isl_pw_aff* sum = ISL(pw_aff_val_on_domain)(ISL(set_universe)(space()), number(node.constant));
    for (std::size_t index = 0; index < node.parts.size(); index++)
      sum = ISL(pw_aff_add)(sum,
                            ISL(pw_aff_scale_val)(part(index), number(node.parts[index].factor)));
    return sum;
  }

  [[nodiscard]] isl_set* solutions(std::span<const Term> tests) const {
    isl_set* set = ISL(set_universe)(space());
    for (const Term variable : variables_) {
      set = ISL(set_lower_bound_si)(set, isl_dim_set, positionOf(variable), 0);
      set = ISL(set_upper_bound_val)(set, isl_dim_set, positionOf(variable),
                                     number(nodeOf(variable).high));
    }
    for (const Term test : tests) {
      set = ISL(set_intersect)(set, ISL(pw_aff_nonneg_set)(expression(test)));
      if (ISL(set_n_basic_set)(set) > 1) set = ISL(set_coalesce)(set);
    }
    return set;
  }

  std::size_t extras_;
  std::vector<Term> variables_;
  isl_ctx* context_;
};

}  // namespace

Solution leastSolution(std::span<const Term> tests) { return Problem(tests).solve(tests, true); }

Solution::Kind solvability(std::span<const Term> tests) {
  return Problem(tests).solve(tests, false).kind;
}

bool addsNothing(std::span<const Possibilities> states, std::span<const Term> hidden) {
  std::vector<Term> terms;
  for (const Possibilities& state : states) {
    for (const std::vector<Term>* some : {&state.tests, &state.leastTimes, &state.values})
      terms.insert(terms.end(), some->begin(), some->end());
  }
  return Problem(terms, 1 + states.back().values.size()).addsNothing(states, hidden);
}

}  // namespace heddle::runtime::time
