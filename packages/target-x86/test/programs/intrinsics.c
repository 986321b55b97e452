// Calls what the headers leave to the back end, on every pair of some registers, and prints a digest of each's results.
#include <nmmintrin.h>
#include <stdio.h>
#include <string.h>
#include <wmmintrin.h>

typedef union { __m128i i; __m128 s; __m128d d; long long n; unsigned char bytes[16]; } Value;

enum { COUNT = 8 };
static Value values[COUNT];

static void show(const char *name, void compute(Value *, const Value *, const Value *)) {
  unsigned digest = 0;
  for (int i = 0; i < COUNT * COUNT; i++) {
    Value r = {0};
    compute(&r, &values[i / COUNT], &values[i % COUNT]);
    for (int n = 0; n < 16; n++) digest = digest * 33 + r.bytes[n];
  }
  printf("%s %08x\n", name, digest);
}

// The fields of the result and of the sources, and any further arguments.
#define ONE(name, to, from) CASE(name, r->to = _mm_##name(a->from))
#define TWO(name, to, from, ...) CASE(name, r->to = _mm_##name(a->from, b->from __VA_OPT__(,) __VA_ARGS__))
#define INT(name, ...) TWO(name, i, i, __VA_ARGS__)
#define PACKED(name, ...) TWO(name##_ps, s, s, __VA_ARGS__) TWO(name##_pd, d, d, __VA_ARGS__)
#define FLOAT(name, ...) PACKED(name, __VA_ARGS__) TWO(name##_ss, s, s, __VA_ARGS__) TWO(name##_sd, d, d, __VA_ARGS__)
#define TEST(name) TWO(comi##name##_ss, n, s) TWO(ucomi##name##_sd, n, d)
#define SHIFT(kind, lanes) \
  CASE(kind##_##lanes, r->i = _mm_##kind##_##lanes(a->i, _mm_cvtsi32_si128(b->bytes[1] % 40))) \
  CASE(kind##i_##lanes, r->i = _mm_##kind##i_##lanes(_mm_##kind##i_##lanes(a->i, b->bytes[1] % 20), 3))
#define SEARCH(name, to) TWO(cmpistr##name, to, i, 12) \
  CASE(cmpestr##name, r->to = _mm_cmpestr##name(a->i, a->bytes[1] % 19, b->i, b->bytes[2] % 19, 4))

#define CASES \
  FLOAT(min) FLOAT(max) FLOAT(cmplt) FLOAT(cmpnle) FLOAT(cmpord) PACKED(dp, 0x31) \
  TEST(gt) TEST(ge) TEST(lt) TEST(le) TEST(eq) TEST(neq) PACKED(addsub) PACKED(hadd) PACKED(hsub) \
  ONE(rcp_ps, s, s) ONE(rcp_ss, s, s) ONE(rsqrt_ps, s, s) ONE(rsqrt_ss, s, s) ONE(floor_ps, s, s) ONE(ceil_pd, d, d) \
  TWO(floor_ss, s, s) TWO(ceil_sd, d, d) TWO(insert_ps, s, s, 0x92) \
  ONE(cvtss_si32, n, s) ONE(cvttss_si64, n, s) ONE(cvtsd_si64, n, d) ONE(cvttsd_si32, n, d) ONE(cvtpd_epi32, i, d) \
  ONE(cvttpd_epi32, i, d) ONE(cvtps_epi32, i, s) ONE(cvttps_epi32, i, s) ONE(cvtpd_ps, s, d) \
  CASE(cvtsd_ss, r->s = _mm_cvtsd_ss(a->s, b->d)) ONE(movemask_ps, n, s) ONE(movemask_pd, n, d) ONE(movemask_epi8, n, i) \
  INT(packs_epi16) INT(packs_epi32) INT(packus_epi16) INT(packus_epi32) INT(avg_epu8) INT(avg_epu16) INT(madd_epi16) \
  INT(mulhi_epi16) INT(mulhi_epu16) INT(mul_epu32) INT(mul_epi32) INT(sad_epu8) INT(mpsadbw_epu8, 5) \
  SHIFT(sll, epi16) SHIFT(sll, epi32) SHIFT(sll, epi64) SHIFT(srl, epi16) SHIFT(srl, epi32) SHIFT(srl, epi64) \
  SHIFT(sra, epi16) SHIFT(sra, epi32) INT(alignr_epi8, 5) INT(blend_epi16, 0x35) \
  INT(hadd_epi16) INT(hadd_epi32) INT(hadds_epi16) INT(hsub_epi16) INT(hsub_epi32) INT(hsubs_epi16) INT(maddubs_epi16) \
  INT(mulhrs_epi16) INT(shuffle_epi8) INT(sign_epi8) INT(sign_epi16) INT(sign_epi32) ONE(minpos_epu16, i, i) \
  INT(blendv_epi8, values[2].i) TWO(blendv_ps, s, s, values[2].s) TWO(blendv_pd, d, d, values[2].d) \
  TWO(testz_si128, n, i) TWO(testc_si128, n, i) TWO(testnzc_si128, n, i) \
  SEARCH(m, i) SEARCH(i, n) SEARCH(a, n) SEARCH(c, n) SEARCH(o, n) SEARCH(s, n) SEARCH(z, n) \
  INT(aesenc_si128) INT(aesenclast_si128) INT(aesdec_si128) INT(aesdeclast_si128) ONE(aesimc_si128, i, i) \
  CASE(aeskeygenassist, r->i = _mm_aeskeygenassist_si128(a->i, 0x81)) INT(clmulepi64_si128, 0x10) \
  CASE(lddqu, r->i = _mm_lddqu_si128((const __m128i *)(values[0].bytes + a->bytes[1] % 16))) \
  CASE(maskmove, _mm_maskmoveu_si128(a->i, b->i, (char *)r); _mm_sfence(); _mm_clflush(r); _mm_mfence(); _mm_lfence(); _mm_pause()) \
  CASE(csr, unsigned old = _mm_getcsr(); _mm_setcsr(old | 0x6000); r->n = _mm_getcsr() >> 6; _mm_setcsr(old))

#define CASE(name, code) static void run_##name(Value *r, const Value *a, const Value *b) { code; }
CASES
#undef CASE

int main(void) {
  unsigned state = 1;
  for (int i = 0; i < 4 * 16; i++) values[i / 16].bytes[i % 16] = (state = state * 1103515245 + 12345) >> 16;
  values[4].s = _mm_setr_ps(2.5f, -7.5f, 0.1f, 1e10f);
  values[5].d = _mm_setr_pd(-3.5, 1e6 + 0.5);
  memcpy(&values[6], "abcabd\0cabcabcab", 16);
#define CASE(name, code) show(#name, run_##name);
  CASES
}
