// Storage for hundreds of millions of small records.
#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>
#include <new>
#include <span>

#include "tpl/source.hpp"
#include "tpl/states/limits.hpp"

namespace heddle::tpl {

// Pages that start as zeros. They are moved, never copied, so growth does not need the room twice.
class Pages {
 public:
  Pages() = default;
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  [[nodiscard]] void* start() const { return start_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // Grows to at least this size. Throws std::bad_alloc.
  void grow(std::size_t bytes);
  void swap(Pages& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
  }

 private:
  void* start_ = nullptr;
  std::size_t bytes_ = 0;
};

// A vector of plain data in such pages.
template <typename T>
class Pile {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return static_cast<T*>(pages_.start())[index]; }
  const T& operator[](std::size_t index) const { return static_cast<T*>(pages_.start())[index]; }

  // The items must not lie within this pile, which may move.
  void append(std::span<const T> items) {
    const std::size_t size = size_ + items.size();
    if (size * sizeof(T) >= pages_.bytes()) [[unlikely]] {
      // Records are known by 32-bit numbers.
      if (sizeof(T) > 1 && size > kNone / 2) throw std::bad_alloc();
      pages_.grow((size + size / 2 + 1) * sizeof(T));
    }
    std::ranges::copy(items, &(*this)[size_]);
    size_ = size;
  }
  void push(T item) { append({&item, 1}); }
  // The item at `index`, with `filler` for those that do not exist yet.
  T& reach(std::size_t index, T filler) {
    while (size_ <= index) push(filler);
    return (*this)[index];
  }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

// Numbers distinct rows of one width, from 0 and in the order of their arrival. Rows are compared
// whole, so two are never confused.
class RowTable {
 public:
  RowTable(std::size_t bytes, Limits& limits) : width_(bytes), limits_(limits) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }
  // The result is valid until the table grows.
  const std::uint8_t* operator[](std::uint32_t row) const { return &bytes_[row * width_]; }
  void copy(std::uint32_t row, void* to) const { std::memcpy(to, (*this)[row], width_); }
  // If it throws Limit, the table is as it was.
  std::uint32_t intern(const void* row);
  // For consecutive rows, one for each number. In a large table their cache misses overlap.
  void internAll(const void* rows, std::span<std::uint32_t> numbers);

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t rank;  // 1 + the row's number, or 0 in a free slot
  };

  [[nodiscard]] Slot& slotAt(std::size_t index) const {
    return static_cast<Slot*>(slots_.start())[index & (slotCount_ - 1)];
  }
  void makeRoom(std::size_t rows);
  std::uint32_t place(const std::uint8_t* row, std::uint32_t hash);

  std::size_t width_;
  Limits& limits_;
  std::uint32_t size_ = 0;
  Pile<std::uint8_t> bytes_;
  Pages slots_;
  std::size_t slotCount_ = 0;
};

// Remembers the results of a function of two numbers.
template <typename Result>
class Memo {
 public:
  template <typename Compute>
  Result get(std::uint32_t first, std::uint32_t second, Compute compute) {
    const std::uint64_t key = std::uint64_t{first} << 32 | second;
    if (const auto found = results_.find(key); found != results_.end()) [[likely]]
      return found->second;
    const Result result = compute();
    results_.emplace(key, result);
    return result;
  }

 private:
  boost::unordered_flat_map<std::uint64_t, Result> results_;
};

}  // namespace heddle::tpl
