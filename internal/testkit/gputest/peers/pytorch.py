"""The events of events_test.go, in PyTorch. Floats are summed in float32, its default."""

import sys
import time

import torch

place = torch.device(sys.argv[1])
ROW_WIDTH = 1000


def wait():
    if place.type == "cuda":
        torch.cuda.synchronize(place)


def seconds_each(work):
    """Doubles the number of calls until they take a fifth of a second."""
    work()
    calls = 1
    while True:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        if (seconds := time.perf_counter() - start) > 0.2:
            return seconds / calls
        calls *= 2


def dtype(name):
    return torch.float8_e4m3fn if name == "Float8E4M3" else getattr(torch, name.lower())


def prepare(name, x, y):
    """Returns the work of an event, or None if PyTorch has no such thing."""
    dst = torch.empty_like(x)
    match name.split("/"):
        case ["Copy"]:
            return lambda: dst.copy_(x)
        case ["Add", "Float8E4M3"]:  # it has no arithmetic on these
            a, b, out = (v.to(torch.float8_e4m3fn) for v in (x, y, x))
            return lambda: out.copy_(a.half() + b.half())
        case ["Add", kind]:
            a, b, out = (v.to(dtype(kind), copy=True) for v in (x, y, x))
            return lambda: torch.add(a, b, out=out)
        case ["Exp", _]:
            return lambda: torch.exp(x, out=dst)
        case ["Convert", to, source]:
            a, out = x.to(dtype(source)), dst.to(dtype(to))
            return lambda: out.copy_(a)
        case ["Sum", kind]:
            a = x.to(dtype(kind))
            total = torch.float32 if a.is_floating_point() else torch.int64
            return lambda: a.sum(dtype=total).item()
        case ["Dot", _]:
            return lambda: torch.dot(x, y).item()
        case ["MaxOf", _]:
            return lambda: x.max().item()
        case ["ArgMax", _]:
            return lambda: x.argmax().item()
        case ["Filter", _]:
            half = y > 0
            return lambda: torch.masked_select(x, half)
        case ["Sort", kind]:
            a = x.to(dtype(kind))
            return lambda: torch.sort(a)
        case ["ArgSort", _]:
            return lambda: torch.argsort(x, stable=True)
        case ["TopK", _]:
            return lambda: torch.topk(x, 40)
        case ["CumSum", kind]:
            a, out = x.to(dtype(kind)), dst.to(dtype(kind))
            return lambda: torch.cumsum(a, 0, dtype=a.dtype, out=out)
        case ["Take", _]:
            index = y.argsort().int()
            return lambda: torch.index_select(x, 0, index, out=dst)
        case ["Put", _]:
            index = y.argsort().int()
            return lambda: dst.index_put_((index,), x)
        case ["Histogram", _]:
            a = y.argsort().to(torch.uint8)
            return lambda: torch.bincount(a, minlength=256)
        case ["Formula", "clamp"]:
            return lambda: torch.add(y, x, alpha=3, out=dst).clamp_(-1, 1)
        case ["Formula", "distance"]:
            return lambda: torch.dot(torch.sub(x, y, out=dst), dst).item()
        case ["Formula", "rowsums"]:
            rows, sums = x.view(-1, ROW_WIDTH), dst[: len(x) // ROW_WIDTH]
            return lambda: torch.sum(rows, 1, out=sums)
        case ["Formula", "softmax"]:
            rows = x.view(-1, ROW_WIDTH)
            return lambda: torch.softmax(rows, 1)
        case ["Reference", "add"]:
            v = x.to(torch.int32)
            return lambda: v[5].add_(3)
    return None


x = y = torch.empty(0)
for line in sys.stdin:
    name, n = line.split()
    try:
        if len(x) != int(n):
            x, y = torch.randn(int(n), device=place), torch.randn(int(n), device=place)
        if work := prepare(name, x, y):
            print(name, n, seconds_each(work), flush=True)
    except torch.cuda.OutOfMemoryError:
        pass
    work = None
