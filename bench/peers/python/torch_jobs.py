"""The jobs in eager PyTorch. Each gets the width of a row, then its operands as flat tensors."""

import math

import torch
import torch.nn.functional as F


def inverse(x):
    return torch.where(x == 0, x, 1 / x)


def scales_of(blocks, size):
    return blocks.view(torch.float16).view(-1, size // 2)[:, :1]


def nibbles(pairs):
    return torch.cat([pairs & 15, pairs >> 4], dim=1)


def job_to_q8(width, blocks, weights):
    w = weights.float().view(-1, 32)
    scale = w.abs().amax(dim=1, keepdim=True) / 127
    w *= inverse(scale)
    scales_of(blocks, 34).copy_(scale)
    blocks.view(torch.int8).view(-1, 34)[:, 2:] = w.add_(w.sign(), alpha=0.49999997)


def job_from_q8(width, weights, blocks):
    torch.mul(blocks.view(torch.int8).view(-1, 34)[:, 2:], scales_of(blocks, 34).float(), out=weights.view(-1, 32))


def job_to_q4(width, blocks, weights):
    w = weights.float().view(-1, 32)
    scale = w.gather(1, w.abs().argmax(dim=1, keepdim=True)) / -8
    levels = w.mul_(inverse(scale)).add_(8.5).clamp_max_(15).to(torch.uint8)
    scales_of(blocks, 18).copy_(scale)
    blocks.view(-1, 18)[:, 2:] = levels[:, :16].add(levels[:, 16:], alpha=16)


def job_from_q4(width, weights, blocks):
    levels = nibbles(blocks.view(-1, 18)[:, 2:]).float().sub_(8)
    weights.view(-1, 32).copy_(levels.mul_(scales_of(blocks, 18).float()))


FP4 = torch.tensor([0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12], dtype=torch.float32)


def job_from_mxfp4(width, weights, blocks):
    b = blocks.view(-1, 17)
    torch.index_select(FP4, 0, nibbles(b[:, 1:]).view(-1).int(), out=weights)
    weights.view(-1, 32).mul_(b[:, :1].float().sub_(128).exp2_())


def job_to_float8(width, dst, scales, weights):
    w = weights.view(-1, width)
    torch.div(w.abs().amax(dim=1).float(), 448, out=scales)
    dst.view(-1, width).copy_(w.float().mul_(inverse(scales)[:, None]))


def job_softmax(width, dst, x):
    torch.softmax(x.view(-1, width), 1, out=dst.view(-1, width))


def job_rms_norm(width, dst, x, gain, epsilon):
    x = x.view(-1, width)
    factor = torch.linalg.vector_norm(x, dim=1, keepdim=True).square_().div_(width).add_(epsilon).rsqrt_()
    torch.mul(x, factor, out=dst.view(-1, width)).mul_(gain)


def job_swiglu(width, dst, x):
    gate, value = x.view(-1, 2 * width).chunk(2, dim=1)
    torch.ops.aten.silu.out(gate, out=dst.view(-1, width)).mul_(value)


def job_gelu(width, dst, x):
    F.gelu(x, out=dst)


def job_rotary(width, dst, x, cosines, sines, heads):
    a, b = x.view(-1, int(heads), width).chunk(2, dim=2)
    low, high = dst.view(-1, int(heads), width).chunk(2, dim=2)
    c, s = cosines.view(-1, 1, width // 2), sines.view(-1, 1, width // 2)
    torch.mul(a, c, out=low).addcmul_(b, s, value=-1)
    torch.mul(b, c, out=high).addcmul_(a, s)


def job_dot(width, scores, rows, query):
    if rows.dtype == torch.int8:
        rows, query = rows.float(), query.float()
    scores.copy_(rows.view(-1, width).mv(query))


def job_cosine(width, scores, rows, query):
    r, q = rows.float().view(-1, width), query.float()
    torch.div(r.mv(q), torch.linalg.vector_norm(r, dim=1) * q.norm(), out=scores)


def job_l2(width, scores, rows, query):
    d = rows.to(scores.dtype).view(-1, width) - query.to(scores.dtype)
    torch.sum(d.mul_(d), dim=1, out=scores)


def job_decibels(width, dst, iq):
    squares = iq.float().square_()
    torch.add(squares[::2], squares[1::2], out=dst).mul_(2.0**-30).clamp_min_(1e-20).log10_().mul_(10)


def job_shift(width, dst, z, phase, step):
    angle = torch.arange(len(z), dtype=torch.int32).mul_(step).add_(phase).float().mul_(math.pi / 2**31)
    torch.complex(angle.cos(), angle.sin(), out=dst).mul_(z)


def job_fm(width, dst, z):
    product = z[1:] * z[:-1].conj()
    torch.atan2(product.imag.contiguous(), product.real.contiguous(), out=dst)


def job_mix(width, dst, mix, track, gains):
    total = track.float()
    total[::2].mul_(gains[0])
    total[1::2].mul_(gains[1])
    dst.copy_(total.add_(mix).round_().clamp_(-32768, 32767))


def job_to_planes(width, planes, rgb, mean, deviation):
    planes.view(3, -1).copy_(rgb.view(-1, 3).T).sub_(mean[:, None]).mul_(1 / deviation[:, None])


def job_from_planes(width, rgb, planes, mean, deviation):
    for c, plane in enumerate(torch.addcmul(mean[:, None], planes.view(3, -1), deviation[:, None]).round_().clamp_(0, 255)):
        rgb[c::3] = plane


def job_gamma(width, dst, src, table):
    torch.index_select(table, 0, src.int(), out=dst)


def job_over(width, dst, top, bottom):
    showing = bottom.float().view(-1, 4).mul_((~top[3::4]).float()[:, None]).div_(255).round_()
    dst.copy_(showing.view(-1).add_(top).clamp_max_(255))


def job_black_scholes(width, calls, puts, spot, strike, years, rate, volatility):
    spread, discounted = years.sqrt().mul_(volatility), (years * -rate).exp_().mul_(strike)
    d = (spot / strike).log_().add_(years, alpha=float(rate + volatility**2 / 2)).div_(spread)
    torch.mul(spot, torch.special.ndtr(d), out=calls).sub_(torch.special.ndtr(d - spread).mul_(discounted))
    torch.sub(calls, spot, out=puts).add_(discounted)
