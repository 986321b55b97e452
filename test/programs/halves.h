/* For a program that is compiled twice, once with -DFIRST, and whose two halves are linked and call each other.
   NAME(x) is this half's version of x, and PEER(x) the other's. The program defines call_peer. */
#ifdef FIRST
#define NAME(x) first_##x
#define PEER(x) second_##x
#else
#define NAME(x) second_##x
#define PEER(x) first_##x
#endif

/* Declares the other half's version, and begins this one's. */
#define FUNCTION(type, name, ...) type PEER(name)(__VA_ARGS__); type NAME(name)(__VA_ARGS__)

#ifdef FIRST
FUNCTION(void, call_peer, void);

int main(void) {
  NAME(call_peer)();
  PEER(call_peer)();
  return 0;
}
#endif
