#include "compile/adapter.hpp"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

#include <array>
#include <bit>

#include "compile/entry.hpp"
#include "compile/error.hpp"
#include "modes/lin/adapter_abi.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

struct Role {
  const char* name;
  const char* otherName;  // for C++, where `delete` is a keyword
  const char* declaration;
  // The parameters that it may have: `p` is a pointer and `i` an integer.
  std::array<const char*, 3> forms;
};

enum : std::uint8_t { kInit, kInsert, kDelete, kDump };
constexpr std::array<Role, 4> kRoles = {{
    {"init", nullptr, "S *init(void)", {""}},
    {"insert", nullptr, "void insert(S *s, int id)", {"pi"}},
    {"delete", "delete_", "int delete(S *s)", {"p"}},
    // In the order of AdapterShape::Dump. The last is also how Rust passes a slice.
    {"dump_structure", nullptr, "int dump_structure(S *s, int *ids)", {"pp", "pip", "ppi"}},
}};

bool isWord(const Type* type) { return type->isIntegerTy() && type->getIntegerBitWidth() <= 64; }

// Which of the role's forms it has, if any.
std::optional<std::size_t> formOf(const Function& function, const Role& role) {
  const Type* result = function.getReturnType();
  if (&role == &kRoles[kInit] ? !result->isPointerTy() : !result->isVoidTy() && !isWord(result))
    return std::nullopt;
  std::string form;
  for (const Argument& argument : function.args()) {
    const bool isPointer =
        argument.getType()->isPointerTy() && !argument.hasPointeeInMemoryValueAttr();
    form += isPointer ? 'p' : isWord(argument.getType()) ? 'i' : '?';
  }
  for (std::size_t index = 0; index < role.forms.size(); index++) {
    if (role.forms[index] != nullptr && form == role.forms[index]) return index;
  }
  return std::nullopt;
}

std::string placeOf(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source == nullptr
             ? ""
             : fmt::format(" ({}:{})", source->getFilename().str(), source->getLine());
}

// Null if there is none of that name. Of several overloads, the one with the right form counts.
Function* findFunction(Module& module, const Role& role, const char* name,
                       const std::string& crate) {
  if (name == nullptr) return nullptr;
  std::vector<Function*> found = findAtTopLevel(module, name, crate);
  if (found.empty()) return nullptr;
  const Function& first = *found.front();
  std::erase_if(found, [&](const Function* function) { return !formOf(*function, role); });
  if (found.size() == 1) return found.front();
  if (!found.empty()) throw BuildError(fmt::format("the adapter has more than one `{}`", name));
  throw BuildError(fmt::format("the adapter's `{}`{} must have the form `{}`", name, placeOf(first),
                               role.declaration));
}

const DIType* withoutAliases(const DIType* type) {
  while (const auto* derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getTag() == dwarf::DW_TAG_pointer_type ||
        derived->getTag() == dwarf::DW_TAG_reference_type) {
      break;
    }
    type = derived->getBaseType();
  }
  return type;
}

// The IR has only a pointer, so the width comes from the debug information.
std::uint32_t bytesPerId(const Function& dump, unsigned parameter) {
  const DISubprogram* source = dump.getSubprogram();
  if (source == nullptr || source->getType()->getTypeArray().size() <= parameter + 1)
    return sizeof(int);
  const DIType* type = source->getType()->getTypeArray()[parameter + 1];
  while ((type = withoutAliases(type)) != nullptr && !isa<DIBasicType>(type)) {
    if (const auto* pointer = dyn_cast<DIDerivedType>(type)) {
      type = pointer->getBaseType();
    } else if (const auto* whole = dyn_cast<DICompositeType>(type)) {
      // An array, or a slice, which begins with its pointer.
      const bool isArray = whole->getBaseType() != nullptr || whole->getElements().empty();
      type = isArray ? whole->getBaseType() : dyn_cast<DIType>(whole->getElements()[0]);
    } else {
      break;
    }
  }
  const std::uint64_t bytes = type != nullptr ? type->getSizeInBits() / 8 : 0;
  return std::has_single_bit(bytes) && bytes <= 8 ? bytes : sizeof(int);
}

std::uint8_t bitsOfResult(const Function& function) {
  const Type* type = function.getReturnType();
  return type->isVoidTy() ? 0 : type->getIntegerBitWidth();
}

}  // namespace

Function& bindAdapter(Module& module, const std::string& crate) {
  std::array<Function*, kRoles.size()> functions{};
  const char* nameOfDelete = kRoles[kDelete].name;
  std::string missing;
  for (const auto [function, role] : zip_equal(functions, kRoles)) {
    function = findFunction(module, role, role.name, crate);
    if (function == nullptr) {
      function = findFunction(module, role, role.otherName, crate);
      if (function != nullptr) nameOfDelete = role.otherName;
    }
    if (function == nullptr) missing += fmt::format("\n  {}", role.declaration);
  }
  if (!missing.empty()) {
    throw BuildError(
        fmt::format("the adapter lacks {}:{}\nNone may be static or inline.{}",
                    count(functions, nullptr) == 1 ? "a function" : "functions", missing,
                    functions[kDelete] == nullptr ? " In C++, `delete` is spelt `delete_`." : ""));
  }
  using Dump = abi::AdapterShape::Dump;
  const auto dump = static_cast<Dump>(*formOf(*functions[kDump], kRoles[kDump]));
  const abi::AdapterShape shape{bitsOfResult(*functions[kInsert]),
                                bitsOfResult(*functions[kDelete]), bitsOfResult(*functions[kDump]),
                                dump,
                                bytesPerId(*functions[kDump], dump == Dump::SizeAndIds ? 2 : 1)};

  IRBuilder<> builder(module.getContext());
  Function* entry = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                     Function::InternalLinkage, "heddle.adapter", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
  auto* bytes = ArrayType::get(builder.getInt8Ty(), sizeof(abi::AdapterStorage));
  auto* storage = cast<GlobalVariable>(module.getOrInsertGlobal("heddle.ids", bytes));
  storage->setLinkage(GlobalValue::InternalLinkage);
  storage->setInitializer(Constant::getNullValue(bytes));
  storage->setAlignment(Align(alignof(abi::AdapterStorage)));

  SmallVector<Value*> arguments(functions.begin(), functions.end());
  arguments.append({storage, builder.getInt64(std::bit_cast<std::uint64_t>(shape)),
                    builder.CreateGlobalString(nameOfDelete)});
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  builder.CreateCall(module.getOrInsertFunction(
                         abi::kAdapterHook, FunctionType::get(builder.getVoidTy(), types, false)),
                     arguments);
  builder.CreateRetVoid();
  return *entry;
}

}  // namespace heddle::compile
