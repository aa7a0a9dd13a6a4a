// The value of an optional or a variant cannot be used once it is destroyed.
// expect: ok
// expect: uninitialised
// args: -DOPTIONAL
// expect: uninitialised
// args: -DVARIANT
#include <cassert>
#include <optional>
#include <string>
#include <variant>

int main() {
  std::optional<std::string> name = "short";
  std::variant<std::string, char> value = "short";
  const std::string& oldName = *name;
  const std::string& oldValue = std::get<0>(value);
  std::optional<std::string> other;
  name.swap(other);
  value = 'c';
#ifdef OPTIONAL
  assert(oldName.size() < 10);
#endif
#ifdef VARIANT
  assert(oldValue.size() < 10);
#endif
  name = other;
  value = *other;
  assert(oldName == "short" && oldValue == "short");

  std::optional<int> number = 1;
  number.reset();
  const std::optional<int> copy = number;
  assert(copy.value_or(2) == 2);
}
