// A vector of plain data that never initialises, frees or shrinks its storage.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace heddle {

// The search refills the same lists millions of times, and std::vector's resize and range
// operations showed in its profile.
template <typename T>
class Stack {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) { return storage_[index]; }
  const T& operator[](std::size_t index) const { return storage_[index]; }
  [[nodiscard]] T& back() { return storage_[size_ - 1]; }
  [[nodiscard]] const T& back() const { return storage_[size_ - 1]; }
  [[nodiscard]] T* begin() { return storage_.data(); }
  [[nodiscard]] T* end() { return storage_.data() + size_; }
  [[nodiscard]] const T* begin() const { return storage_.data(); }
  [[nodiscard]] const T* end() const { return storage_.data() + size_; }

  // New elements hold whatever was there before.
  void resize(std::uint32_t size) {
    if (size > capacity_) [[unlikely]]
      grow(size);
    size_ = size;
  }
  T& push() {
    resize(size_ + 1);
    return back();
  }
  void push(T value) { push() = value; }
  void pop() { size_--; }
  void clear() { size_ = 0; }
  void assign(const Stack& other) {
    resize(other.size_);
    if (size_ != 0) std::memcpy(begin(), other.begin(), size_ * sizeof(T));
  }

 private:
  [[gnu::noinline]] void grow(std::uint32_t size) {
    capacity_ = std::max({size, 2 * capacity_, 8U});
    storage_.resize(capacity_);
  }

  std::vector<T> storage_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace heddle
