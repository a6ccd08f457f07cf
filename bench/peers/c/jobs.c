// The jobs, each fused by hand. The loops are written so that GCC vectorises them, and use
// intrinsics only for Float16, which GCC 12 does not.

static inline float inverse(float x) { return x == 0 ? 0 : 1 / x; }

static inline float from_bits(uint32_t bits) {
    union { uint32_t bits; float value; } x = {bits};
    return x.value;
}

static inline uint32_t to_bits(float value) {
    union { float value; uint32_t bits; } x = {value};
    return x.bits;
}

// largest_magnitude compares bfloat16 as integers, which fit twice as many to a register.
static inline uint16_t largest_magnitude(const uint16_t *w, long n) {
    int16_t largest = 0;
    EACH(i, n) {
        int16_t magnitude = w[i] & 0x7fff;
        if (magnitude > largest) largest = magnitude;
    }
    return largest;
}

// A loop of fixed length that GCC unrolls first is no longer vectorised.
#define VECTOR(i, n) _Pragma("GCC unroll 1") EACH(i, n)

typedef struct { _Float16 scale; int8_t levels[32]; } q8_block;
typedef struct { _Float16 scale; uint8_t pairs[16]; } q4_block;
typedef struct { uint8_t exponent, pairs[16]; } mxfp4_block;

LOOP job_to_q8(long n, long width, q8_block *restrict blocks, const uint16_t *weights) {
    EACH(b, n / 32) {
        const uint16_t *w = weights + 32 * b;
        float scale = from_bfloat16(largest_magnitude(w, 32)) / 127, factor = inverse(scale);
        blocks[b].scale = scale;
        VECTOR(i, 32) {
            float x = from_bfloat16(w[i]) * factor;
            blocks[b].levels[i] = (int)(x + copysignf(0.49999997f, x));
        }
    }
}

LOOP job_from_q8(long n, long width, uint16_t *restrict weights, const q8_block *blocks) {
    EACH(b, n / 32) {
        float scale = blocks[b].scale;
        VECTOR(i, 32) weights[32 * b + i] = to_bfloat16(blocks[b].levels[i] * scale);
    }
}

LOOP job_to_q4(long n, long width, q4_block *restrict blocks, const uint16_t *weights) {
    EACH(b, n / 32) {
        const uint16_t *w = weights + 32 * b;
        // The greatest key has the largest magnitude, and then the lowest index.
        int best = 0;
        for (int i = 0; i < 32; i++) best = MAX(best, (w[i] & 0x7fff) << 5 | (31 - i));
        float scale = (best >> 5 ? from_bfloat16(w[31 - (best & 31)]) : 0) / -8, factor = inverse(scale);
        blocks[b].scale = scale;
        VECTOR(i, 16) {
            int low = from_bfloat16(w[i]) * factor + 8.5f, high = from_bfloat16(w[16 + i]) * factor + 8.5f;
            blocks[b].pairs[i] = MIN(low, 15) | MIN(high, 15) << 4;
        }
    }
}

LOOP job_from_q4(long n, long width, uint16_t *restrict weights, const q4_block *blocks) {
    EACH(b, n / 32) {
        float scale = blocks[b].scale;
        VECTOR(i, 16) {
            weights[32 * b + i] = to_bfloat16(((blocks[b].pairs[i] & 15) - 8) * scale);
            weights[32 * b + 16 + i] = to_bfloat16(((blocks[b].pairs[i] >> 4) - 8) * scale);
        }
    }
}

LOOP job_from_mxfp4(long n, long width, float *restrict weights, const mxfp4_block *blocks) {
    typedef int8_t bytes __attribute__((vector_size(16)));
    const bytes doubled = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};
    EACH(b, n / 32) {
        uint32_t e = blocks[b].exponent;
        float scale = from_bits(e < 2 ? 0x200000 << e : (e - 1) << 23);
        bytes pairs;
        memcpy(&pairs, blocks[b].pairs, 16);
        union { bytes halves[2]; int8_t all[32]; } values = {{__builtin_shuffle(doubled, pairs), __builtin_shuffle(doubled, pairs >> 4)}};
        VECTOR(i, 16) {
            weights[32 * b + i] = values.all[i] * scale;
            weights[32 * b + 16 + i] = values.all[16 + i] * scale;
        }
    }
}

LOOP job_to_float8(long n, long width, uint8_t *restrict dst, float *restrict scales, const uint16_t *weights) {
    EACH(r, n / width) {
        const uint16_t *w = weights + r * width;
        scales[r] = from_bfloat16(largest_magnitude(w, width)) / 448;
        float factor = inverse(scales[r]);
        EACH(i, width) {
            float x = from_bfloat16(w[i]) * factor;
            int32_t magnitude = to_bits(fabsf(x));
            int32_t normal = ((magnitude + 0x7ffff + (magnitude >> 20 & 1)) >> 20) - (120 << 3);
            int32_t subnormal = to_bits(fabsf(x) + 16384) - to_bits(16384);
            dst[r * width + i] = (to_bits(x) >> 24 & 0x80) | (magnitude < 121 << 23 ? subnormal : MIN(normal, 0x7e));
        }
    }
}

LOOP job_softmax(long n, long width, float *restrict dst, const float *x) {
    for (; n > 0; n -= width, dst += width, x += width) {
        float largest = x[0], total = 0;
        EACH(i, width) largest = MAX(largest, x[i]);
        EACH(i, width) total += dst[i] = expf(x[i] - largest);
        EACH(i, width) dst[i] /= total;
    }
}

LOOP job_rms_norm(long n, long width, float *restrict dst, const float *x, const float *gain, float epsilon) {
    for (; n > 0; n -= width, dst += width, x += width) {
        float squares = 0;
        EACH(i, width) squares += x[i] * x[i];
        float factor = 1 / sqrtf(squares / width + epsilon);
        EACH(i, width) dst[i] = x[i] * factor * gain[i];
    }
}

LOOP job_swiglu(long n, long width, float *restrict dst, const float *x) {
    for (; n > 0; n -= width, dst += width, x += 2 * width) EACH(i, width) dst[i] = x[i] / (1 + expf(-x[i])) * x[width + i];
}

LOOP job_gelu(long n, long width, float *restrict dst, const float *x) {
    EACH(i, n) dst[i] = 0.5f * x[i] * (1 + erff(x[i] * (float)M_SQRT1_2));
}

LOOP job_rotary(long n, long width, float *restrict dst, const float *x, const float *c, const float *s, int32_t heads) {
    long half = width / 2;
    for (; n > 0; c += half, s += half) {
        for (int h = 0; h < heads; h++, n -= width, dst += width, x += width) {
#pragma GCC ivdep
            EACH(i, half) {
                dst[i] = x[i] * c[i] - x[half + i] * s[i];
                dst[half + i] = x[half + i] * c[i] + x[i] * s[i];
            }
        }
    }
}

// SEARCHES defines the three searches on elements of type T, with differences in D and sums in A.
#define SEARCHES(name, T, D, A)                                                                         \
    LOOP job_dot_##name(long n, long width, A *restrict scores, const T *row, const T *query) {         \
        for (; n > 0; n -= width, row += width) {                                                       \
            A dot = 0;                                                                                  \
            EACH(i, width) dot += row[i] * query[i];                                                    \
            *scores++ = dot;                                                                            \
        }                                                                                               \
    }                                                                                                   \
    LOOP job_cosine_##name(long n, long width, float *restrict scores, const T *row, const T *query) {  \
        A query_squares = 0;                                                                            \
        EACH(i, width) query_squares += query[i] * query[i];                                            \
        for (; n > 0; n -= width, row += width) {                                                       \
            A dot = 0, squares = 0;                                                                     \
            EACH(i, width) dot += row[i] * query[i], squares += row[i] * row[i];                        \
            *scores++ = dot / sqrtf((float)squares * query_squares);                                    \
        }                                                                                               \
    }                                                                                                   \
    LOOP job_l2_##name(long n, long width, A *restrict scores, const T *row, const T *query) {          \
        for (; n > 0; n -= width, row += width) {                                                       \
            A squares = 0;                                                                              \
            EACH(i, width) {                                                                            \
                D d = row[i] - query[i];                                                                \
                squares += d * d;                                                                       \
            }                                                                                           \
            *scores++ = squares;                                                                        \
        }                                                                                               \
    }

SEARCHES(float32, float, float, float)
SEARCHES(int8, int8_t, int16_t, int32_t)

// half_sum adds up, over two rows of Float16, the products or else the squared differences.
static inline __attribute__((always_inline)) float half_sum(const _Float16 *a, const _Float16 *b, long width, int differences) {
    float total = 0;
    long i = 0;
#ifdef __AVX2__
#define ADD_EIGHT(sum, at) {                                                     \
        __m256 x = _mm256_cvtph_ps(_mm_loadu_si128((const void *)(a + (at))));   \
        __m256 y = _mm256_cvtph_ps(_mm_loadu_si128((const void *)(b + (at))));   \
        sum += differences ? (x - y) * (x - y) : x * y;                          \
    }
    __m256 even = {0}, odd = {0};
    for (; i + 16 <= width; i += 16) { ADD_EIGHT(even, i) ADD_EIGHT(odd, i + 8) }
    for (; i + 8 <= width; i += 8) ADD_EIGHT(even, i)
    even += odd;
    __m128 four = _mm256_castps256_ps128(even) + _mm256_extractf128_ps(even, 1), two = four + _mm_movehl_ps(four, four);
    total = two[0] + two[1];
#endif
    for (; i < width; i++) {
        float x = a[i], y = b[i];
        total += differences ? (x - y) * (x - y) : x * y;
    }
    return total;
}

LOOP job_dot_float16(long n, long width, float *restrict scores, const _Float16 *row, const _Float16 *query) {
    for (; n > 0; n -= width, row += width) *scores++ = half_sum(row, query, width, 0);
}

LOOP job_cosine_float16(long n, long width, float *restrict scores, const _Float16 *row, const _Float16 *query) {
    float query_squares = half_sum(query, query, width, 0);
    for (; n > 0; n -= width, row += width) *scores++ = half_sum(row, query, width, 0) / sqrtf(half_sum(row, row, width, 0) * query_squares);
}

LOOP job_l2_float16(long n, long width, float *restrict scores, const _Float16 *row, const _Float16 *query) {
    for (; n > 0; n -= width, row += width) *scores++ = half_sum(row, query, width, 1);
}

LOOP job_hamming(long n, long width, int32_t *restrict distances, const uint64_t *row, const uint64_t *query) {
    for (; n > 0; n -= width, row += width) {
        long total = 0;
        EACH(i, width) total += __builtin_popcountll(row[i] ^ query[i]);
        *distances++ = total;
    }
}

LOOP job_decibels(long n, long width, float *restrict dst, const int16_t *iq) {
    EACH(k, n / 2) {
        float i = iq[2 * k], q = iq[2 * k + 1];
        dst[k] = 10 * log10f(MAX((i * i + q * q) * 0x1p-30f, 1e-20f));
    }
}

LOOP job_shift(long n, long width, complex64 *restrict dst, const complex64 *z, int32_t phase, int32_t step) {
    const float radians = M_PI * 0x1p-31;
    uint32_t turn = phase;
    EACH(i, n) {
        // GCC would merge a sine and a cosine of one angle into a call that it cannot vectorise.
        float c = cosf((int32_t)turn * radians), s = cosf((int32_t)(turn - (1 << 30)) * radians);
        dst[i].re = z[i].re * c - z[i].im * s;
        dst[i].im = z[i].re * s + z[i].im * c;
        turn += step;
    }
}

LOOP job_fm(long n, long width, float *restrict dst, const complex64 *z) {
    EACH(i, n) dst[i] = atan2f(z[i + 1].im * z[i].re - z[i + 1].re * z[i].im, z[i + 1].re * z[i].re + z[i + 1].im * z[i].im);
}

static inline int rounded(float x, float lowest, float highest) { return rintf(MIN(MAX(x, lowest), highest)); }

LOOP job_mix(long n, long width, int16_t *restrict dst, const int16_t *mix, const int16_t *track, const float *gains) {
    float left = gains[0], right = gains[1];
    EACH(k, n / 2) {
        dst[2 * k] = rounded(mix[2 * k] + track[2 * k] * left, -32768, 32767);
        dst[2 * k + 1] = rounded(mix[2 * k + 1] + track[2 * k + 1] * right, -32768, 32767);
    }
}

LOOP job_to_planes(long n, long width, float *restrict planes, const uint8_t *rgb, const float *mean, const float *deviation) {
    long pixels = n / 3;
    float factor[] = {1 / deviation[0], 1 / deviation[1], 1 / deviation[2]};
#pragma GCC ivdep
    EACH(i, pixels) EACH(c, 3) planes[c * pixels + i] = (rgb[3 * i + c] - mean[c]) * factor[c];
}

LOOP job_from_planes(long n, long width, uint8_t *restrict rgb, const float *planes, const float *mean, const float *deviation) {
    long pixels = n / 3;
    EACH(i, pixels) EACH(c, 3) rgb[3 * i + c] = rounded(planes[c * pixels + i] * deviation[c] + mean[c], 0, 255);
}

LOOP job_gamma(long n, long width, uint8_t *restrict dst, const uint8_t *src, const uint8_t *table) {
    EACH(i, n) dst[i] = table[src[i]];
}

LOOP job_over(long n, long width, uint32_t *restrict dst, const uint32_t *top, const uint32_t *bottom) {
    // Each half of a word holds one channel, so no shuffles are needed.
    const uint32_t low = 0x00ff00ff;
    EACH(i, n / 4) {
        uint32_t transparency = ~top[i] >> 24, pixel = 0;
        for (int shift = 0; shift < 16; shift += 8) {
            uint32_t product = (bottom[i] >> shift & low) * transparency + 0x00800080;
            uint32_t sum = (top[i] >> shift & low) + ((product + (product >> 8 & low)) >> 8 & low);
            pixel |= ((sum | (0x01000100 - (sum >> 8 & 0x00010001))) & low) << shift;
        }
        dst[i] = pixel;
    }
}

static inline int bit(const uint8_t *bitmap, long i) { return bitmap[i >> 3] >> (i & 7) & 1; }

LOOP job_q6(long n, long width, double *revenue, const int32_t *date, const uint8_t *dated, const double *discount,
            const uint8_t *discounted, const double *quantity, const double *price, int32_t first, int32_t until) {
#define WANTED(i) ((date[i] >= first) & (date[i] < until) & (discount[i] >= 0.05) & (discount[i] <= 0.07) & (quantity[i] < 24))
    double total = 0;
    long start = 0;
    for (; start + 32 <= n; start += 32) {
        uint32_t a, b;
        memcpy(&a, dated + start / 8, 4);
        memcpy(&b, discounted + start / 8, 4);
        for (int i = 0; i < 32; i++) {
            double amount = price[start + i] * discount[start + i];
            total += WANTED(start + i) & (a & b) >> i & 1 ? amount : 0;
        }
    }
    for (long i = start; i < n; i++) total += WANTED(i) & bit(dated, i) & bit(discounted, i) ? price[i] * discount[i] : 0;
    *revenue = total;
}

LOOP job_q1(long n, long width, double (*restrict totals)[6], const int32_t *date, const uint8_t *dated, const double *discount,
            const uint8_t *discounted, const double *quantity, const double *price, const double *tax, const uint8_t *flag,
            const uint8_t *status, int32_t last) {
    double sums[7][8] = {0}; // by group, with a spare one for what does not count
    EACH(i, n) {
        int counts = (date[i] <= last) & bit(dated, i), group = 2 * flag[i] + status[i];
        double *all = sums[counts ? group : 6], *known = sums[counts & bit(discounted, i) ? group : 6];
        double net = price[i] * (1 - discount[i]);
        all[0] += quantity[i], all[1] += price[i], all[2] += 1;
        known[3] += net, known[4] += net * (1 + tax[i]), known[5] += discount[i], known[6] += 1;
    }
    EACH(k, 7) EACH(group, 6) totals[k][group] = sums[group][k];
}

LOOP job_take(long n, long width, double *restrict dst, uint8_t *restrict dst_valid, const double *values, const uint8_t *valid,
              const int32_t *indexes) {
    EACH(k, n / 8) {
        int bits = 0;
        EACH(i, 8) dst[8 * k + i] = values[indexes[8 * k + i]], bits |= bit(valid, indexes[8 * k + i]) << i;
        dst_valid[k] = bits;
    }
}

LOOP job_black_scholes(long n, long width, double *restrict calls, double *restrict puts, const double *spot, const double *strike,
                       const double *years, double rate, double volatility) {
    EACH(i, n) {
        double spread = volatility * sqrt(years[i]), discounted = strike[i] * exp(-rate * years[i]);
        double d = (log(spot[i] / strike[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
        calls[i] = (spot[i] * erfc(d * -M_SQRT1_2) - discounted * erfc((d - spread) * -M_SQRT1_2)) / 2;
        puts[i] = calls[i] - spot[i] + discounted;
    }
}
