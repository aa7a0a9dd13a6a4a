#include "compile/passes/variables.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "compile/debug_variables.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr StringLiteral kRelativePathsFlag = "heddle.relative-paths";
constexpr unsigned kMaxDepth = 6;

const DIType* withoutAliases(const DIType* type) {
  while (const auto* derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (!is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                       dwarf::DW_TAG_atomic_type, dwarf::DW_TAG_restrict_type},
                      derived->getTag())) {
      break;
    }
    type = derived->getBaseType();
  }
  return type;
}

// Library types whose inner fields (`_M_i`, `v.value`) mean nothing to the user.
bool isTransparent(const DICompositeType& type) {
  const DIScope* outermost = type.getScope();
  while (isa_and_nonnull<DINamespace>(outermost) &&
         isa_and_nonnull<DINamespace>(outermost->getScope())) {
    outermost = outermost->getScope();
  }
  if (outermost == nullptr || !is_contained({"std", "core"}, outermost->getName())) return false;
  const StringRef name = type.getName().split('<').first;
  return name.starts_with("Atomic") || name.starts_with("atomic") || name.starts_with("__atomic") ||
         is_contained({"array", "UnsafeCell", "Cell", "ManuallyDrop", "SyncUnsafeCell", "Mutex",
                       "RwLock", "Condvar", "Once"},
                      name);
}

std::string sourceName(StringRef symbol) {
  const std::string name = demangle(symbol.split(".llvm.").first);
  // Rust's older mangling ends each name with a hash.
  const auto [path, hash] = StringRef(name).rsplit("::h");
  return hash.size() == 16 && all_of(hash, isHexDigit) ? path.str() : name;
}

std::string pathOf(const DIVariable& variable, const Module& module) {
  if (module.getModuleFlag(kRelativePathsFlag) != nullptr &&
      sys::fs::equivalent(variable.getDirectory(), ".")) {
    return variable.getFilename().str();
  }
  SmallString<128> path;
  if (!sys::path::is_absolute(variable.getFilename())) path = variable.getDirectory();
  sys::path::append(path, variable.getFilename());
  return std::string(path);
}

}  // namespace

void attachVariables(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (!record.isDbgDeclare() || record.getExpression()->getNumElements() != 0) continue;
      if (auto* local = dyn_cast_or_null<AllocaInst>(record.getAddress())) {
        local->setMetadata(kVariableMetadata, record.getVariable());
      }
    }
  }
  dropUnkeptVariables(function);
}

void askForRelativePaths(Module& module) {
  module.addModuleFlag(Module::Max, kRelativePathsFlag, 1);
}

Constant* VariableRecords::of(const AllocaInst& local) {
  return variable(cast_or_null<DIVariable>(local.getMetadata(kVariableMetadata)));
}

Constant* VariableRecords::of(const GlobalVariable& global) {
  SmallVector<DIGlobalVariableExpression*, 1> sources;
  global.getDebugInfo(sources);
  if (!sources.empty()) return variable(sources.front()->getVariable());
  if (global.hasPrivateLinkage()) return null();
  // Rust's standard library describes no variables, but its symbols tell which is which.
  return emit(
      ConstantStruct::getAnon({string(sourceName(global.getName())), string(""), word(0), null()}));
}

Constant* VariableRecords::variable(const DIVariable* source) {
  if (source == nullptr || source->getName().empty()) return null();
  return emit(ConstantStruct::getAnon({string(source->getName()), string(pathOf(*source, module_)),
                                       word(source->getLine()), type(source->getType(), 0)}));
}

Constant* VariableRecords::type(const DIType* source, unsigned depth) {
  source = withoutAliases(source);
  if (source == nullptr) return typeRecord(0, null(), {});
  if (Constant* known = types_.lookup({source, depth})) return known;
  const auto* composite = depth < kMaxDepth ? dyn_cast<DICompositeType>(source) : nullptr;
  Constant* record = nullptr;
  if (composite == nullptr) {
    record = typeRecord(source->getSizeInBits() / 8, null(), {});
  } else if (composite->getTag() == dwarf::DW_TAG_array_type) {
    record = arrayType(*composite, depth);
  } else {
    record = structType(*composite, depth);
  }
  return types_[{source, depth}] = record;
}

// Debug information has one type for all dimensions; the records have one for each.
Constant* VariableRecords::arrayType(const DICompositeType& source, unsigned depth) {
  const DIType* element = withoutAliases(source.getBaseType());
  Constant* record = type(element, depth + 1);
  std::uint64_t size = element != nullptr ? element->getSizeInBits() / 8 : 0;
  const DINodeArray dimensions = source.getElements();
  for (unsigned i = dimensions.size(); i-- > 0;) {
    const auto* range = dyn_cast<DISubrange>(dimensions[i]);
    const auto* count =
        range != nullptr ? dyn_cast_if_present<ConstantInt*>(range->getCount()) : nullptr;
    size *= count != nullptr && !count->isNegative() ? count->getZExtValue() : 0;
    record = typeRecord(size, record, {});
  }
  return record;
}

Constant* VariableRecords::structType(const DICompositeType& source, unsigned depth) {
  const bool transparent = isTransparent(source);
  SmallVector<Constant*, 8> fields;
  for (const DINode* element : source.getElements()) {
    const auto* member = dyn_cast_or_null<DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember() || member->isVirtual()) continue;
    const bool isBase = member->getTag() == dwarf::DW_TAG_inheritance;
    if (!isBase && member->getTag() != dwarf::DW_TAG_member) continue;
    StringRef name = isBase || transparent ? "" : member->getName();
    // rustc calls a tuple's fields __0, __1 and so on.
    if (name.starts_with("__") && all_of(name.drop_front(2), isDigit)) name = name.drop_front(2);
    Constant* fieldType =
        member->isBitField()
            ? typeRecord(divideCeil(member->getOffsetInBits() % 8 + member->getSizeInBits(), 8),
                         null(), {})
            : type(member->getBaseType(), depth + 1);
    fields.push_back(
        ConstantStruct::getAnon({string(name), word(member->getOffsetInBits() / 8), fieldType}));
  }
  return typeRecord(source.getSizeInBits() / 8, null(), fields);
}

Constant* VariableRecords::typeRecord(std::uint64_t size, Constant* element,
                                      ArrayRef<Constant*> fields) {
  Constant* table = fields.empty() ? null() : emit(ConstantStruct::getAnon(fields));
  return emit(ConstantStruct::getAnon({word(size), element, table, word(fields.size())}));
}

Constant* VariableRecords::string(StringRef text) {
  return emit(ConstantDataArray::getString(module_.getContext(), text));
}

Constant* VariableRecords::word(std::uint64_t value) {
  return ConstantInt::get(Type::getInt64Ty(module_.getContext()), value);
}

Constant* VariableRecords::null() {
  return ConstantPointerNull::get(PointerType::getUnqual(module_.getContext()));
}

Constant* VariableRecords::emit(Constant* content) {
  Constant*& record = emitted_[content];
  if (record == nullptr) {
    record = new GlobalVariable(module_, content->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, content, "heddle.record");
  }
  return record;
}

}  // namespace heddle::compile
