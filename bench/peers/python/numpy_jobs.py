"""The jobs in NumPy. Each gets the width of a row, then its operands as flat arrays."""

import numpy as np


def inverse(x):
    return np.where(x == 0, x, 1 / x)


def job_to_q8(width, blocks, weights):
    w, b = weights.astype(np.float32).reshape(-1, 32), blocks.reshape(-1, 34)
    scale = np.abs(w).max(axis=1, keepdims=True) / 127
    w *= inverse(scale)
    b[:, :2] = scale.astype(np.float16).view(np.uint8)
    b[:, 2:].view(np.int8)[...] = w + np.copysign(np.float32(0.49999997), w)


def job_from_q8(width, weights, blocks):
    b = blocks.reshape(-1, 34)
    scale = b[:, :2].view(np.float16).astype(np.float32)
    weights.reshape(-1, 32)[...] = b[:, 2:].view(np.int8) * scale


def job_to_q4(width, blocks, weights):
    w, b = weights.astype(np.float32).reshape(-1, 32), blocks.reshape(-1, 18)
    scale = np.take_along_axis(w, np.abs(w).argmax(axis=1, keepdims=True), axis=1) / -8
    w *= inverse(scale)
    levels = np.minimum((w + 8.5).astype(np.uint8), 15)
    b[:, :2] = scale.astype(np.float16).view(np.uint8)
    b[:, 2:] = levels[:, :16] | levels[:, 16:] << 4


def job_from_q4(width, weights, blocks):
    b = blocks.reshape(-1, 18)
    scale = b[:, :2].view(np.float16).astype(np.float32)
    levels = np.concatenate([b[:, 2:] & 15, b[:, 2:] >> 4], axis=1).view(np.int8) - 8
    weights.reshape(-1, 32)[...] = levels * scale


FP4 = np.array([0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12], np.float32)


def job_from_mxfp4(width, weights, blocks):
    b = blocks.reshape(-1, 17)
    scale = np.exp2(b[:, :1] - np.float32(128))
    codes = np.concatenate([b[:, 1:] & 15, b[:, 1:] >> 4], axis=1)
    np.multiply(FP4.take(codes), scale, out=weights.reshape(-1, 32))


def job_to_float8(width, dst, scales, weights):
    w = weights.astype(np.float32).reshape(-1, width)
    np.divide(np.abs(w).max(axis=1), 448, out=scales)
    w *= inverse(scales)[:, None]
    dst[...] = w.ravel()


def job_softmax(width, dst, x):
    x, e = x.reshape(-1, width), dst.reshape(-1, width)
    np.exp(np.subtract(x, x.max(axis=1, keepdims=True), out=e), out=e)
    e /= e.sum(axis=1, keepdims=True)


def job_rms_norm(width, dst, x, gain, epsilon):
    x, out = x.reshape(-1, width), dst.reshape(-1, width)
    np.multiply(x, 1 / np.sqrt(np.vecdot(x, x) / width + epsilon)[:, None], out=out)
    out *= gain


def job_swiglu(width, dst, x):
    x, out = x.reshape(-1, 2, width), dst.reshape(-1, width)
    np.add(np.exp(np.negative(x[:, 0], out=out), out=out), 1, out=out)
    np.multiply(np.divide(x[:, 0], out, out=out), x[:, 1], out=out)


def job_rotary(width, dst, x, cosines, sines, heads):
    x, out = x.reshape(-1, heads, 2, width // 2), dst.reshape(-1, heads, 2, width // 2)
    c, s = cosines.reshape(-1, 1, width // 2), sines.reshape(-1, 1, width // 2)
    np.subtract(x[:, :, 0] * c, x[:, :, 1] * s, out=out[:, :, 0])
    np.add(x[:, :, 1] * c, x[:, :, 0] * s, out=out[:, :, 1])


def widened(rows, query):
    """Returns float32, in which BLAS is quickest. It holds these sums of int8 products exactly."""
    return rows.astype(np.float32, copy=False).reshape(-1, len(query)), query.astype(np.float32, copy=False)


def job_dot(width, scores, rows, query):
    r, q = widened(rows, query)
    scores[...] = r @ q


def job_cosine(width, scores, rows, query):
    r, q = widened(rows, query)
    np.divide(r @ q, np.sqrt(np.vecdot(r, r) * (q @ q)), out=scores)


def job_l2(width, scores, rows, query):
    d = np.subtract(rows.reshape(-1, width), query, dtype=scores.dtype)
    np.vecdot(d, d, out=scores)


def job_hamming(width, distances, rows, query):
    np.bitwise_count(rows.reshape(-1, width) ^ query).sum(axis=1, out=distances)


def job_decibels(width, dst, iq):
    squares = np.square(iq, dtype=np.float32)
    np.multiply(np.add(squares[::2], squares[1::2], out=dst), 2.0**-30, out=dst)
    np.multiply(np.log10(np.maximum(dst, 1e-20, out=dst), out=dst), 10, out=dst)


def job_shift(width, dst, z, phase, step):
    angle = (np.arange(len(z), dtype=np.int32) * step + phase).astype(np.float32) * np.float32(np.pi / 2**31)
    dst.real, dst.imag = np.cos(angle), np.sin(angle)
    dst *= z


def job_fm(width, dst, z):
    product = z[1:] * z[:-1].conj()
    np.arctan2(product.imag, product.real, out=dst)


def job_mix(width, dst, mix, track, gains):
    total = track.astype(np.float32)
    total[::2] *= gains[0]
    total[1::2] *= gains[1]
    total += mix
    dst[...] = np.rint(total, out=total).clip(-32768, 32767, out=total)


def job_to_planes(width, planes, rgb, mean, deviation):
    out = planes.reshape(3, -1)
    out[...] = rgb.reshape(-1, 3).T
    out -= mean[:, None]
    out *= 1 / deviation[:, None]


def job_from_planes(width, rgb, planes, mean, deviation):
    for c, plane in enumerate(planes.reshape(3, -1)):
        levels = plane * deviation[c] + mean[c]
        rgb[c::3] = np.rint(levels, out=levels).clip(0, 255, out=levels)


def job_gamma(width, dst, src, table):
    table.take(src, out=dst, mode="clip")


def job_over(width, dst, top, bottom):
    transparency = (~top[3::4]).astype(np.uint16).repeat(4)
    total = (bottom * transparency + 127) // 255 + top
    dst[...] = np.minimum(total, 255, out=total)


def bits(bitmap, n):
    return np.unpackbits(bitmap, count=n, bitorder="little").view(bool)


def job_q6(width, revenue, date, dated, discount, discounted, quantity, price, first, until):
    where = bits(dated & discounted, len(date)) & (date >= first) & (date < until)
    where &= (discount >= 0.05) & (discount <= 0.07) & (quantity < 24)
    chosen = where.nonzero()
    revenue[0] = price[chosen] @ discount[chosen]


def job_q1(width, totals, date, dated, discount, discounted, quantity, price, tax, flag, status, last):
    member = np.where(bits(dated, len(date)) & (date <= last), 2 * flag + status, 6).astype(np.intp)
    known = np.where(bits(discounted, len(date)), member, 6)
    net = price * (1 - discount)
    sums = [(member, quantity), (member, price), (member, None)]
    sums += [(known, net), (known, net * (1 + tax)), (known, discount), (known, None)]
    for out, (group, weights) in zip(totals.reshape(7, 6), sums):
        out[...] = np.bincount(group, weights, minlength=7)[:6]


def job_take(width, dst, dst_valid, values, valid, indexes):
    i = indexes.astype(np.intp)
    values.take(i, out=dst, mode="clip")
    dst_valid[...] = np.packbits(bits(valid, len(values)).take(i), bitorder="little")
