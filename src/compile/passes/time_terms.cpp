#include "compile/passes/time_terms.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;
using Operation = abi::TimeOperation;

namespace {

constexpr std::size_t kMaxLeaves = 16;

bool isNumber(const Type* type) {
  return type->isFloatingPointTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 128);
}

void addLeaves(const Leaf& place, const DataLayout& layout, SmallVector<Leaf, 2>& leaves) {
  if (isNumber(place.type)) leaves.push_back(place);
  if (!place.type->isAggregateType()) return;
  auto* record = dyn_cast<StructType>(place.type);
  const std::uint64_t count =
      record != nullptr ? record->getNumElements() : place.type->getArrayNumElements();
  for (unsigned i = 0; i < std::min(count, kMaxLeaves); ++i) {
    Leaf part = place;
    part.type = record != nullptr ? record->getElementType(i) : place.type->getArrayElementType();
    part.offset += record != nullptr ? layout.getStructLayout(record)->getElementOffset(i)
                                     : i * layout.getTypeAllocSize(part.type);
    part.path.push_back(i);
    addLeaves(part, layout, leaves);
  }
}

llvm::Value* orNone(Builder& builder, llvm::Value* term) {
  return term != nullptr ? term : builder.getInt32(0);
}

struct Rule {
  Operation operation = Operation::Other;
  bool isSigned = false;
  bool swaps = false;
};

Rule ruleOfComparison(CmpInst::Predicate predicate) {
  // No time is a NaN, so a predicate's unordered form is the same as its ordered one.
  if (CmpInst::isFPPredicate(predicate)) predicate = CmpInst::getOrderedPredicate(predicate);
  const bool isSigned = CmpInst::isSigned(predicate);
  switch (isSigned ? ICmpInst::getUnsignedPredicate(predicate) : predicate) {
      // clang-format off
    case CmpInst::ICMP_EQ:  case CmpInst::FCMP_OEQ: return {Operation::Equal, true};
    case CmpInst::ICMP_NE:  case CmpInst::FCMP_ONE: return {Operation::NotEqual, true};
    case CmpInst::ICMP_ULT: case CmpInst::FCMP_OLT: return {Operation::Less, isSigned};
    case CmpInst::ICMP_ULE: case CmpInst::FCMP_OLE: return {Operation::LessOrEqual, isSigned};
    case CmpInst::ICMP_UGT: case CmpInst::FCMP_OGT: return {Operation::Less, isSigned, true};
    case CmpInst::ICMP_UGE: case CmpInst::FCMP_OGE: return {Operation::LessOrEqual, isSigned, true};
    default: return {};
      // clang-format on
  }
}

Rule ruleOf(const Instruction& instruction) {
  if (const auto* test = dyn_cast<CmpInst>(&instruction))
    return ruleOfComparison(test->getPredicate());
  switch (instruction.getOpcode()) {
      // clang-format off
    case Instruction::Add: case Instruction::FAdd: return {Operation::Add};
    case Instruction::Sub: case Instruction::FSub: return {Operation::Subtract};
    case Instruction::FNeg: return {Operation::Subtract, true, true};
    case Instruction::Mul: case Instruction::FMul: return {Operation::Multiply};
    case Instruction::UDiv: return {Operation::Divide};
    case Instruction::SDiv: case Instruction::FDiv: return {Operation::Divide, true};
    case Instruction::URem: return {Operation::Remainder};
    case Instruction::SRem: return {Operation::Remainder, true};
    case Instruction::Shl: return {Operation::ShiftLeft};
    case Instruction::LShr: return {Operation::ShiftRight};
    case Instruction::AShr: return {Operation::ShiftRight, true};
    case Instruction::And: return {Operation::And};
    case Instruction::Or: return {Operation::Or};
    case Instruction::Xor: return {Operation::Xor};
    case Instruction::ZExt: case Instruction::UIToFP: case Instruction::FPToUI:
      return {Operation::Convert};
    case Instruction::SExt: case Instruction::SIToFP: case Instruction::FPToSI:
      return {Operation::Convert, true};
    default: return {};
      // clang-format on
  }
}

// Of one with an overflow flag, the rule is for that.
Rule ruleOfIntrinsic(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
      // clang-format off
    case Intrinsic::umin: return {Operation::Minimum};
    case Intrinsic::smin: case Intrinsic::minnum: return {Operation::Minimum, true};
    case Intrinsic::umax: return {Operation::Maximum};
    case Intrinsic::smax: case Intrinsic::maxnum: return {Operation::Maximum, true};
    case Intrinsic::abs: case Intrinsic::fabs: return {Operation::Absolute, true};
    case Intrinsic::uadd_sat: return {Operation::SaturatingAdd};
    case Intrinsic::sadd_sat: return {Operation::SaturatingAdd, true};
    case Intrinsic::usub_sat: return {Operation::SaturatingSubtract};
    case Intrinsic::ssub_sat: return {Operation::SaturatingSubtract, true};
    case Intrinsic::uadd_with_overflow: return {Operation::AddOverflows};
    case Intrinsic::sadd_with_overflow: return {Operation::AddOverflows, true};
    case Intrinsic::usub_with_overflow: return {Operation::SubtractOverflows};
    case Intrinsic::ssub_with_overflow: return {Operation::SubtractOverflows, true};
    case Intrinsic::umul_with_overflow: return {Operation::MultiplyOverflows};
    case Intrinsic::smul_with_overflow: return {Operation::MultiplyOverflows, true};
    case Intrinsic::ucmp: return {Operation::Compare};
    case Intrinsic::scmp: return {Operation::Compare, true};
    case Intrinsic::fptoui_sat: return {Operation::Convert};
    case Intrinsic::fptosi_sat: return {Operation::Convert, true};
    case Intrinsic::floor: return {Operation::Floor};
    case Intrinsic::ceil: return {Operation::Ceiling};
    case Intrinsic::round: return {Operation::Round};
    case Intrinsic::fshl: case Intrinsic::fshr: return {Operation::Xor};  // only hashes rotate
    default: return {};
      // clang-format on
  }
}

struct Operand {
  llvm::Value* value;
  llvm::Value* term;
};

llvm::Value* compute(Builder& builder, Rule rule, Operand left, Operand right,
                     llvm::Value* result) {
  if (left.term == nullptr && right.term == nullptr) return nullptr;
  if (right.value == nullptr) right.value = Constant::getNullValue(left.value->getType());
  if (rule.swaps) std::swap(left, right);
  const abi::TimeShape shape{
      rule.operation, static_cast<std::uint8_t>(timeWidthOf(left.value->getType())),
      static_cast<std::uint8_t>(timeWidthOf(result->getType())), rule.isSigned};
  const bool isWide = shape.width > 64 || shape.resultWidth > 64;
  SmallVector<llvm::Value*, 9> arguments{builder.getInt32(std::bit_cast<std::uint32_t>(shape)),
                                         orNone(builder, left.term), orNone(builder, right.term)};
  for (llvm::Value* number : {left.value, right.value, result}) {
    llvm::Value* low = asTimeWord(builder, number);
    arguments.push_back(low);
    if (!isWide) continue;
    arguments.push_back(timeWidthOf(number->getType()) > 64
                            ? asTimeWord(builder, builder.CreateAShr(number, 64))
                            : builder.CreateAShr(low, 63));
  }
  return callTimeHook(builder, isWide ? "compute_wide" : "compute", builder.getInt32Ty(),
                      arguments);
}

// The result has the same term, which stands for its value modulo its width. A loop skips no rounds
// of a counter that holds a time, so what it adds for those is 0.
bool keepsTerm(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::Add) {
    const auto* skipped = dyn_cast<Instruction>(instruction.getOperand(1));
    return skipped != nullptr && skipped->getOpcode() == Instruction::Sub && isOwn(*skipped);
  }
  return isa<TruncInst, FPExtInst, FPTruncInst, BitCastInst, FreezeInst>(instruction) ||
         isHiddenDivisor(&instruction);
}

bool selectsNumber(const SelectInst& select) {
  return isNumber(select.getType()) && timeWidthOf(select.getType()) <= 64;
}

}  // namespace

SmallVector<Leaf, 2> leavesOf(Type* type, const DataLayout& layout) {
  SmallVector<Leaf, 2> leaves;
  addLeaves({type, 0, {}}, layout, leaves);
  return leaves;
}

unsigned timeWidthOf(const Type* number) {
  return number->isIntegerTy() ? number->getIntegerBitWidth() : abi::kReal;
}

llvm::Value* asTimeWord(Builder& builder, llvm::Value* number) {
  if (number->getType()->isIntegerTy())
    return builder.CreateSExtOrTrunc(number, builder.getInt64Ty());
  return builder.CreateBitCast(builder.CreateFPCast(number, builder.getDoubleTy()),
                               builder.getInt64Ty());
}

CallInst* callTimeHook(Builder& builder, StringRef name, Type* result,
                       ArrayRef<llvm::Value*> arguments) {
  SmallVector<Type*, 9> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  Module& module = *builder.GetInsertBlock()->getModule();
  SmallString<32> symbol("__heddle_time_");
  symbol += name;
  Function* hook = module.getFunction(symbol);
  if (hook == nullptr) {
    hook = Function::Create(FunctionType::get(result, parameters, /*isVarArg=*/false),
                            Function::ExternalLinkage, symbol, module);
    for (const auto attribute : {Attribute::NoUnwind, Attribute::NoMerge, Attribute::NonLazyBind})
      hook->addFnAttr(attribute);
  }
  return builder.CreateCall(hook, arguments);
}

void TimeTerms::addSource(llvm::Value* value, Terms terms) {
  if (any_of(terms, [](const llvm::Value* term) { return term != nullptr; }))
    terms_[value] = std::move(terms);
}

void TimeTerms::spread() {
  SmallVector<llvm::Value*, 64> pending(make_first_range(terms_));
  candidates_ = {pending.begin(), pending.end()};
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      if (passesTermOn(use) && candidates_.insert(use.getUser()).second)
        pending.push_back(use.getUser());
    }
  }
}

bool TimeTerms::passesTermOn(const Use& operand) {
  const auto* user = cast<Instruction>(operand.getUser());
  if (const auto* select = dyn_cast<SelectInst>(user))
    return operand.getOperandNo() != 0 || selectsNumber(*select);
  if (isa<PHINode, InsertValueInst, ExtractValueInst, FreezeInst, WithOverflowInst>(user))
    return true;
  return isNumber(user->getType()) &&
         (isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, IntrinsicInst>(user) ||
          isHiddenDivisor(user));
}

TimeTerms::Terms TimeTerms::of(llvm::Value* value) {
  if (!mayHaveTerm(value))
    return Terms(leavesOf(value->getType(), function_.getDataLayout()).size(), nullptr);
  if (const auto known = terms_.find(value); known != terms_.end()) return known->second;
  Terms terms = emit(*cast<Instruction>(value));
  return terms_[value] = std::move(terms);
}

llvm::Value* TimeTerms::termOf(llvm::Value* scalar) {
  return mayHaveTerm(scalar) && isNumber(scalar->getType()) ? of(scalar).front() : nullptr;
}

TimeTerms::Terms TimeTerms::emit(Instruction& instruction) {
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    Builder builder(phi);
    Terms terms(leavesOf(phi->getType(), function_.getDataLayout()).size());
    for (llvm::Value*& term : terms)
      term = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
    phis_.push_back(phi);
    return terms;
  }
  if (isa<InsertValueInst, ExtractValueInst>(instruction)) return emitAggregate(instruction);
  llvm::Value* first = instruction.getOperand(0);
  if (keepsTerm(instruction)) return of(first);

  Builder builder(instruction.getNextNode());
  builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  if (auto* select = dyn_cast<SelectInst>(&instruction)) return emitSelect(*select, builder);
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return emitIntrinsic(*call, builder);
  llvm::Value* second = instruction.getNumOperands() > 1 ? instruction.getOperand(1) : nullptr;
  return {compute(builder, ruleOf(instruction), {first, termOf(first)},
                  {second, second != nullptr ? termOf(second) : nullptr}, &instruction)};
}

TimeTerms::Terms TimeTerms::emitAggregate(Instruction& instruction) {
  const auto* insertion = dyn_cast<InsertValueInst>(&instruction);
  const ArrayRef<unsigned> path = insertion != nullptr
                                      ? insertion->getIndices()
                                      : cast<ExtractValueInst>(instruction).getIndices();
  Terms whole = of(instruction.getOperand(0));
  Terms part = insertion != nullptr
                   ? of(instruction.getOperand(1))
                   : Terms(leavesOf(instruction.getType(), function_.getDataLayout()).size());
  const auto leaves = leavesOf(instruction.getOperand(0)->getType(), function_.getDataLayout());
  unsigned next = 0;
  for (auto [leaf, term] : zip_equal(leaves, whole)) {
    if (ArrayRef(leaf.path).take_front(path.size()) == path) std::swap(term, part[next++]);
  }
  return insertion != nullptr ? whole : part;
}

TimeTerms::Terms TimeTerms::emitSelect(SelectInst& select, Builder& builder) {
  Terms terms = of(select.getTrueValue());
  const Terms others = of(select.getFalseValue());
  llvm::Value* condition = select.getCondition();
  if (llvm::Value* test = selectsNumber(select) ? termOf(condition) : nullptr) {
    const unsigned width = timeWidthOf(select.getType());
    llvm::Value* shape = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt(condition, builder.getInt32Ty()), 8), width);
    return {callTimeHook(
        builder, "select", builder.getInt32Ty(),
        {shape, test, orNone(builder, terms[0]), orNone(builder, others[0]),
         asTimeWord(builder, select.getTrueValue()), asTimeWord(builder, select.getFalseValue())})};
  }
  for (auto [term, other] : zip_equal(terms, others)) {
    if (term == nullptr && other == nullptr) continue;
    term = builder.CreateSelect(condition, orNone(builder, term), orNone(builder, other));
    selects_.emplace_back(cast<SelectInst>(term), &select);
  }
  return terms;
}

TimeTerms::Terms TimeTerms::emitIntrinsic(IntrinsicInst& call, Builder& builder) {
  const auto argument = [&](unsigned index) -> Operand {
    llvm::Value* value = index < call.arg_size() ? call.getArgOperand(index) : nullptr;
    if (value == nullptr || !isNumber(value->getType())) return {};
    return {value, termOf(value)};
  };
  const Intrinsic::ID intrinsic = call.getIntrinsicID();
  if (intrinsic == Intrinsic::expect) return {argument(0).term};
  if (intrinsic == Intrinsic::fmuladd || intrinsic == Intrinsic::fma) {
    llvm::Value* product = builder.CreateFMul(argument(0).value, argument(1).value);
    llvm::Value* term = compute(builder, {Operation::Multiply}, argument(0), argument(1), product);
    return {compute(builder, {Operation::Add}, {product, term}, argument(2), &call)};
  }
  const Rule rule = ruleOfIntrinsic(intrinsic);
  if (const auto* checked = dyn_cast<WithOverflowInst>(&call)) {
    const Rule plain{checked->getBinaryOp() == Instruction::Add   ? Operation::Add
                     : checked->getBinaryOp() == Instruction::Sub ? Operation::Subtract
                                                                  : Operation::Multiply};
    llvm::Value* sum = builder.CreateExtractValue(&call, 0);
    llvm::Value* flag = builder.CreateExtractValue(&call, 1);
    return {compute(builder, plain, argument(0), argument(1), sum),
            compute(builder, rule, argument(0), argument(1), flag)};
  }
  if (rule.operation != Operation::Other)
    return {compute(builder, rule, argument(0), argument(1), &call)};
  llvm::Value* term = nullptr;
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    if (argument(index).term != nullptr)
      term = compute(builder, rule, argument(index), {nullptr, term}, &call);
  }
  return {term};
}

void TimeTerms::copyConditions() {
  for (const auto& [term, value] : selects_) term->setCondition(value->getCondition());
}

// The loop's own hooks stand on its back edge, so the runtime hears of a new term where it is made.
void TimeTerms::finish() {
  if (phis_.empty()) return;
  const DominatorTree dominators(function_);
  while (!phis_.empty()) {
    PHINode* phi = phis_.pop_back_val();
    BasicBlock* head = phi->getParent();
    for (const Use& incoming : phi->incoming_values()) {
      BasicBlock* from = phi->getIncomingBlock(incoming);
      for (const auto [own, next] : zip_equal(of(phi), of(incoming))) {
        Builder builder(head, head->getFirstInsertionPt());
        cast<PHINode>(own)->addIncoming(orNone(builder, next), from);
        if (own == next || !dominators.dominates(head, from)) continue;
        auto* made = dyn_cast_or_null<Instruction>(next);
        if (made != nullptr && dominators.dominates(head, made->getParent()))
          builder.SetInsertPoint(*made->getInsertionPointAfterDef());
        callTimeHook(builder, "carry", builder.getVoidTy(), {own, orNone(builder, next)});
      }
    }
  }
}

}  // namespace heddle::compile
