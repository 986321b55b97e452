// Calls what arm_neon.h leaves to the back end, on every pair of some registers, and prints a digest of each's results.
#include <arm_neon.h>
#include <stdio.h>

typedef union {
  int8x16_t s8; int16x8_t s16; int32x4_t s32; int64x2_t s64; uint8x16_t u8; uint16x8_t u16; uint32x4_t u32; uint64x2_t u64;
  float32x4_t f32; float64x2_t f64; uint8x8_t low8; int16x4_t low16; int64x1_t one; uint8x16x3_t three; int16x4x4_t four;
  int64_t n; uint8_t bytes[64]; int16_t halves[32];
} Value;

enum { COUNT = 6 };
static Value values[COUNT];

static void show(const char *name, void compute(Value *, const Value *, const Value *)) {
  unsigned digest = 0;
  for (int i = 0; i < COUNT * COUNT; i++) {
    Value r = {.bytes = {0}};
    compute(&r, &values[i / COUNT], &values[i % COUNT]);
    for (int n = 0; n < 64; n++) digest = digest * 33 + r.bytes[n];
  }
  printf("%s %08x\n", name, digest);
}

// The fields of the result and of the sources, and any further arguments.
#define ONE(name, to, from, ...) CASE(name##_##from, r->to = v##name##_##from(a->from __VA_OPT__(,) __VA_ARGS__))
#define TWO(name, to, from, ...) CASE(name##_##from, r->to = v##name##_##from(a->from, b->from __VA_OPT__(,) __VA_ARGS__))
#define SHORT(name) TWO(name, s8, s8) TWO(name, u16, u16) TWO(name, s32, s32)
#define FLOAT(name) TWO(name, f32, f32) TWO(name, f64, f64)
#define ACROSS(name) ONE(name, n, s8) ONE(name, n, u16) ONE(name, n, s32)

#define CASES \
  SHORT(haddq) SHORT(rhaddq) SHORT(qaddq) SHORT(qsubq) SHORT(abdq) SHORT(maxq) SHORT(pminq) SHORT(paddq) \
  FLOAT(abdq) FLOAT(maxq) FLOAT(minnmq) FLOAT(paddq) FLOAT(recpsq) ACROSS(addvq) ACROSS(addlvq) ACROSS(maxvq) \
  TWO(shlq, s16, s16) TWO(qrshlq, s8, s8) TWO(qdmulhq, s16, s16) TWO(qrdmulhq_laneq, s32, s32, 3) TWO(sliq_n, u32, u32, 9) \
  TWO(mull_high, u16, u8) TWO(qdmull_high, s32, s16) TWO(raddhn, low8, u16) TWO(cagtq, u32, f32) TWO(extq, u8, u8, 5) \
  ONE(qmovun, low8, s16) ONE(qrshrn_n, low16, s32, 7) ONE(rshrq_n, s64, s64, 33) ONE(qshluq_n, u8, s8, 2) ONE(clsq, s16, s16) \
  ONE(paddlq, u32, u16) ONE(rsqrteq, f32, f32) ONE(cvtnq_s32, s32, f32) ONE(cvtq_n_f64, f64, u64, 11) \
  TWO(aeseq, u8, u8) ONE(aesmcq, u8, u8) TWO(sha256su0q, u32, u32) \
  CASE(scalar, r->n = vqshlub_n_s8(a->s8[1], 3)) \
  CASE(one_lane, r->one = vqadd_s64(a->one, b->one)) CASE(dot, r->u32 = vdotq_u32(a->u32, a->u8, b->u8)) \
  CASE(table, r->u8 = vqtbl3q_u8(a->three, b->u8)) CASE(table_or, r->low8 = vqtbx1_u8(a->low8, a->u8, b->low8)) \
  CASE(load3, r->three = vld3q_u8(a->bytes)) CASE(store3, vst3q_u8(r->bytes, a->three)) \
  CASE(load_all, r->four = vld4_dup_s16(a->halves)) CASE(load_lane, r->four = vld4_lane_s16(a->halves, b->four, 2)) \
  CASE(store_lane, vst4_lane_s16(r->halves, a->four, 3)) CASE(store_in_order, vst1_s16_x4(r->halves, a->four))

#define CASE(name, body) \
  static void name##_case(Value *r, const Value *a, const Value *b) { body; }
CASES
#undef CASE

int main(void) {
  uint32_t state = 1;
  for (int i = 0; i < 64 * COUNT; i++) {
    state = state * 1103515245 + 12345;
    // Small bytes make sense as counts and indices. No float is a NaN, whose payload compilers may choose.
    values[i / 64].bytes[i % 64] = (state >> 16) % (i < 128 ? 50 : 256) & (i % 4 == 3 ? 0xcf : 0xff);
  }
#define CASE(name, body) show(#name, name##_case);
  CASES
}
