// A tour of C++20 and libstdc++. It throws only where exceptions are on.
#include <algorithm>
#include <any>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <complex>
#include <coroutine>
#include <filesystem>
#include <functional>
#include <future>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory_resource>
#include <numeric>
#include <random>
#include <regex>
#include <shared_mutex>
#include <span>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <valarray>
#include <variant>

using std::cout;

template <class T> T unknown(T value) {
  volatile T copy = value;
  return copy;
}

struct Version {
  int major;
  double minor;
  std::string tag;
  auto operator<=>(const Version &) const = default;
};

void containers() {
  std::mt19937_64 random(unknown(7));
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::vector<int> values(300, &arena);
  std::ranges::generate(values, [&] { return int(random() % 1999) - 999; });
  std::ranges::stable_sort(values, std::greater{}, [](int n) { return n * n; });
  for (int n : std::span(values).first<5>()) cout << n << ' ';
  std::unordered_map<int, long long> sums;
  for (int n : values) sums[n % 3] += n;
  for (auto [key, sum] : std::map(sums.begin(), sums.end())) cout << key << '=' << sum << ' ';
  cout << std::erase_if(values, [](int n) { return n & 1; }) << ' ' << (Version{1, 2.5, "a"} < Version{1, 2.5, "b"}) << '\n';
}

void text() {
  std::string source = "width=12.5; height=3e2";
  std::regex pair(R"((\w+)=([\d.e]+))");
  for (std::sregex_iterator at(source.begin(), source.end(), pair), end; at != end; ++at)
    cout << std::setw(8) << (*at)[1] << std::fixed << std::setprecision(2) << std::stod((*at)[2]);
  char digits[32];
  cout << ' ' << std::string_view(digits, std::to_chars(digits, digits + 32, unknown(1ull << 50), 7).ptr) << ' '
       << std::filesystem::path("a/./b/../c.txt").lexically_normal() << '\n';
}

void numbers() {
  std::complex<double> z(unknown(1.5), -2);
  std::valarray<float> lanes(unknown(1.25f), 19);
  using namespace std::chrono;
  year_month_day day = sys_days(2024y / February / 28) + days(unknown(2));
  cout << z * z / (z + 1.0) << ' ' << (lanes * lanes + 1.0f).sum() << ' ' << std::lerp(unknown(1.0L), 3.0L, 0.25L) << ' '
       << std::gcd(unknown(1071ll), 462) << ' ' << std::rotl(unknown(0x80000001u), 4) << ' ' << std::bit_width(unknown(999u))
       << ' ' << unsigned(day.month()) << '\n';
}

struct Base {
  virtual ~Base() = default;
  virtual std::string name(int) const { return "base"; }
};
struct Left : virtual Base {
  long left = 1;
};
struct Right : virtual Base {
  virtual Right *self() { return this; }
};
struct alignas(64) Both : Left, Right {
  std::string name(int n) const override { return "both" + std::to_string(n + left); }
  Both *self() override { return this; }
};

void objects() {
  std::shared_ptr<Base> base = std::make_shared<Both>();
  auto member = unknown(&Base::name);
  std::function<std::string(int)> bound = std::bind_front(member, base);
  std::variant<int, std::string, std::any> either = bound(4);
  std::visit([](auto &each) { cout << typeid(each).name()[0]; }, either);
  cout << std::get<1>(either) << ' ' << dynamic_cast<Right &>(*base).self()->name(1) << '\n';
}

struct Task {
  struct promise_type {
    int value;
    std::coroutine_handle<> waiter = std::noop_coroutine();
    struct Resume : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> done) noexcept { return done.promise().waiter; }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Resume final_suspend() noexcept { return {}; }
    void return_value(int n) { value = n; }
    void unhandled_exception() { value = -1; }
  };
  std::coroutine_handle<promise_type> handle;
  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  auto await_suspend(std::coroutine_handle<> waiter) { return handle.promise().waiter = waiter, handle; }
  int await_resume() { return handle.promise().value; }
};

Task fibonacci(int n) { co_return n < 2 ? n : co_await fibonacci(n - 1) + co_await fibonacci(n - 2); }

thread_local std::string own = "t";

void threads() {
  std::atomic<long long> total = 0;
  std::atomic<double> real = 0;
  std::shared_mutex lock;
  int guarded = 0;
  {
    std::vector<std::jthread> all;
    for (int n = 1; n <= 3; n++)
      all.emplace_back([&, n] {
        static const std::string once = own + "once";
        total += (own += once).size() << n;
        real += 0.5;
        std::unique_lock held(lock);
        guarded += n;
      });
  }
  cout << total << ' ' << real << ' ' << guarded << own << std::async([] { return 42; }).get() << '\n';
}

#if __cpp_exceptions
void exceptions() {
  try {
    try {
      std::vector<std::string>(2, "x").at(unknown(2));
    } catch (const std::logic_error &) {
      std::throw_with_nested(std::runtime_error("outer"));
    }
  } catch (const std::exception &error) {
    cout << error.what() << ' ' << (dynamic_cast<const std::nested_exception *>(&error) != nullptr) << ' ';
  }
  try {
    std::async([] { return std::any_cast<int>(std::any(1.0)); }).get();
  } catch (const std::bad_cast &error) {
    cout << error.what() << '\n';
  }
}
#endif

int main() {
  containers();
  text();
  numbers();
  objects();
  Task task = fibonacci(unknown(12));
  task.handle.resume();
  cout << task.await_resume() << '\n';
  threads();
#if __cpp_exceptions
  exceptions();
#endif
}
