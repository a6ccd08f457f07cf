// The formulas, each fused by hand.

LOOP formula_affine(long n, float *restrict dst, const float *a, const float *b, float gain, float offset) {
    EACH(i, n) dst[i] = (a[i] - b[i]) * a[i] * gain + offset;
}

LOOP formula_pixels(long n, _Float16 *restrict dst, const uint8_t *a, float gain, float offset) {
    long i = 0;
#ifdef __AVX2__ // GCC 12 does not vectorise this conversion
    for (; i + 8 <= n; i += 8) {
        __m256 x = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(a + i))));
        _mm_storeu_si128((void *)(dst + i), _mm256_cvtps_ph((x - offset) * gain, _MM_FROUND_TO_NEAREST_INT));
    }
#endif
    for (; i < n; i++) dst[i] = (a[i] - offset) * gain;
}

LOOP formula_quantize(long n, int8_t *restrict dst, const float *a, float gain, float low, float high) {
    EACH(i, n) dst[i] = (int)rintf(MIN(MAX(a[i] * gain, low), high));
}

LOOP formula_hypot(long n, double *restrict dst, const double *a, const double *b) {
    EACH(i, n) dst[i] = sqrt(a[i] * a[i] + b[i] * b[i]);
}

LOOP formula_mix(long n, int32_t *restrict dst, const int32_t *a, const int32_t *b, int32_t count) {
    EACH(i, n) dst[i] = ((a[i] + b[i]) >> count) ^ a[i];
}

LOOP formula_blend(long n, uint16_t *restrict dst, const uint16_t *a, const uint16_t *b, float gain) {
    EACH(i, n) dst[i] = to_bfloat16(from_bfloat16(a[i]) * gain + from_bfloat16(b[i]));
}

LOOP formula_leaky(long n, double *restrict dst, const double *a, double gain, double offset) {
    EACH(i, n) dst[i] = a[i] > offset ? a[i] : a[i] * gain;
}

LOOP formula_distance(long n, const float *a, const float *b, float *result) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    EACH(i, n) total += (a[i] - b[i]) * (a[i] - b[i]);
    *result = total;
}
