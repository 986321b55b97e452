// For a debugger to stop in, at the line that is marked.
namespace zoo {
enum class Size : unsigned char { small, large = 200 };
struct Named {
  int id = 4;
};
template <class T, int Legs> class Animal : public virtual Named {
public:
  static constexpr int legs = Legs;
  static int count;
  explicit Animal(T weight) : weight(weight) {}
  virtual T eat(T &meal, Size size) {
    weight += meal;
    return weight; // in eat
  }

private:
  T weight;
};
template <class T, int Legs> int Animal<T, Legs>::count = 12;
int visitors = 3;
} // namespace zoo

int main() {
  using namespace zoo;
  Animal<double, 4> cow(1.5);
  int Named::*field = &Named::id;
  double meal = 2;
  return cow.eat(meal, Size::large) + cow.*field + Animal<double, 4>::count + visitors != 22.5;
}
