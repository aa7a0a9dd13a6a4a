// Values as bytes, for files and for other processes.
//
// A number takes seven bits a byte, lowest first. A string or a list follows its length. An
// aggregate is its members in order, so one that is stored may not change within a file version.
#pragma once

#include <bit>
#include <boost/pfr/core.hpp>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace heddle {

struct MalformedBytes : std::runtime_error {
  MalformedBytes() : std::runtime_error("saved or received data is malformed") {}
};

class ByteWriter {
 public:
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [&](const auto& member) { put(member); });
    } else if constexpr (std::is_same_v<T, double>) {
      put(std::bit_cast<std::uint64_t>(value));
    } else {
      static_assert(std::is_integral_v<T> || std::is_enum_v<T>);
      auto number = static_cast<std::uint64_t>(value);
      for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
      bytes_ += static_cast<char>(number);
    }
  }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  template <typename T>
  void put(const std::vector<T>& list) {
    put(list.size());
    for (const T& item : list) put(item);
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Throws MalformedBytes rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool isAtEnd() const { return bytes_.empty(); }

  template <typename T>
  [[nodiscard]] T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  template <typename T>
  void get(T& value) {
    if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [&](auto& member) { get(member); });
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(number());
    } else {
      value = static_cast<T>(number());
    }
  }
  void get(std::string& text) {
    const std::size_t size = length();
    text = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
  }
  template <typename T>
  void get(std::vector<T>& list) {
    list.clear();
    for (std::size_t left = length(); left > 0; left--) list.push_back(next<T>());
  }
  template <typename T>
  void get(std::optional<T>& value) {
    value = next<bool>() ? std::optional(next<T>()) : std::nullopt;
  }

  std::uint64_t number() {
    std::uint64_t result = 0;
    for (unsigned shift = 0; shift < 64 && !bytes_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes_.front());
      bytes_.remove_prefix(1);
      result |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return result;
    }
    throw MalformedBytes();
  }
  std::size_t length() {
    const std::uint64_t size = number();
    if (size > bytes_.size()) throw MalformedBytes();
    return size;
  }

  std::string_view bytes_;
};

template <typename T>
[[nodiscard]] std::string toBytes(const T& value) {
  ByteWriter writer;
  writer.put(value);
  return writer.take();
}

template <typename T>
[[nodiscard]] T fromBytes(std::string_view bytes) {
  ByteReader reader(bytes);
  T value = reader.next<T>();
  if (!reader.isAtEnd()) throw MalformedBytes();
  return value;
}

}  // namespace heddle
