// Conversions of 16-bit floating point.
typedef unsigned long long u64;

#define AS(type, value) __builtin_bit_cast(type, value)

float __extendhfsf2(_Float16 half) {
  unsigned bits = AS(unsigned short, half), magnitude = bits & 0x7fff;
  float result = magnitude < 0x400 ? magnitude * 0x1p-24f
                 : magnitude < 0x7c00 ? AS(float, (magnitude << 13) + ((127 - 15) << 23))
                 : AS(float, magnitude << 13 | (magnitude > 0x7c00 ? 0x7fc00000 : 0x7f800000));
  return AS(float, AS(unsigned, result) | (bits & 0x8000) << 16);
}

// To the nearest, with ties to even, in a format with this many bits of fraction.
static unsigned short narrow(double x, int fraction) {
  u64 bits = AS(u64, x), significand = (bits & ((1ull << 52) - 1)) | 1ull << 52;
  int sign = bits >> 48 & 0x8000, infinity = 0x7fff >> fraction << fraction, bias = 0x3fff >> fraction;
  if (x != x) return sign | infinity | 1 << (fraction - 1) | (significand >> (52 - fraction) & ~(1 << fraction));
  int exponent = (int)(bits >> 52 & 0x7ff) - 1023 + bias;
  int dropped = 52 - fraction + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 54) return sign;
  u64 rounded = (significand + (1ull << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  // The leading bit adds one to the exponent, and so does a carry out of the fraction.
  rounded += (u64)(exponent < 1 ? 0 : exponent - 1) << fraction;
  return sign | (rounded < infinity ? rounded : infinity);
}

_Float16 __truncdfhf2(double x) { return AS(_Float16, narrow(x, 10)); }
_Float16 __truncsfhf2(float x) { return AS(_Float16, narrow(x, 10)); }
__bf16 __truncdfbf2(double x) { return AS(__bf16, narrow(x, 7)); }
__bf16 __truncsfbf2(float x) { return AS(__bf16, narrow(x, 7)); }
