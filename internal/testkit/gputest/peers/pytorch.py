"""The work of bench_test.go, in PyTorch."""

import sys
import time

import torch

place, size = torch.device(sys.argv[1]), int(sys.argv[2])


def wait():
    if place.type == "cuda":
        torch.cuda.synchronize(place)


def seconds_each(times, work):
    work()
    wait()
    start = time.perf_counter()
    for _ in range(times):
        work()
    wait()
    return (time.perf_counter() - start) / times


def rate(name, moved, work):
    print(name, moved / seconds_each(20, work) / 1e9, "GB/s")


for name in ["int8", "Float16", "float32", "float64", "complex128"]:
    kind = getattr(torch, name.lower())
    dst, x, y = (torch.ones(size // kind.itemsize, dtype=kind, device=place) for _ in range(3))
    rate("Add/" + name, 3 * size, lambda: torch.add(x, y, out=dst))
    rate("AddScalar/" + name, 2 * size, lambda: torch.add(x, 2, out=dst))
    if name == "float32":
        rate("Formula/float32", 3 * size, lambda: torch.clamp(x * 3 + y, -1, 1, out=dst))
        rate("Sum/float32", size, lambda: x.sum().item())
    del dst, x, y

v = torch.zeros(256, dtype=torch.int32, device=place)
print("Launch", 1e9 * seconds_each(20000, lambda: v.add_(v)), "ns/op")
print("ReferenceRun", 1e9 * seconds_each(20000, lambda: v[5].add_(3)), "ns/op")
