"""Times one library's statements on memory that the benchmark shares.

Requests and replies are lines of JSON. A statement names its operands, and one
that cannot write to them leaves its answer in `out`.
"""

import functools
import importlib
import json
import mmap
import sys
import time
import warnings

import numpy

warnings.simplefilter("ignore")
numpy.seterr(all="ignore")
library_name = sys.argv[1]
library = importlib.import_module(library_name)
versions = [library.__version__]
memory = mmap.mmap(3, 0, flags=mmap.MAP_SHARED | getattr(mmap, "MAP_POPULATE", 0))

jobs = {}
exec(sys.argv[2], jobs)

type_homes = [library if library_name == "torch" else numpy]
if library_name == "numpy":
    try:
        type_homes.append(importlib.import_module("ml_dtypes"))
        versions.append("ml_dtypes " + type_homes[1].__version__)
    except ImportError:
        versions.append("(ml_dtypes skipped: not installed)")


def dtype(name):
    name = {"Float8E4M3": "float8_e4m3fn", "Float8E5M2": "float8_e5m2"}.get(name, name.lower())
    for home in type_homes:
        if hasattr(home, name):
            return getattr(home, name)
    raise TypeError("no type " + name)


def view(operand):
    array = type_homes[0].frombuffer(memory, dtype=dtype(operand["Type"]), count=operand["Count"], offset=operand["Offset"])
    return array if operand["Vector"] else array.reshape(())


@functools.lru_cache(maxsize=4)
def scratch(n, type_name, _which):
    """Returns a temporary whose page faults are already taken."""
    return type_homes[0].ones(n, dtype=dtype(type_name))


def compiled(names, text):
    """Returns numexpr's program bound to its inputs, so that a call parses nothing."""
    inputs = library.necompiler.getExprNames(text, {})[0]
    program = library.NumExpr(text, [(i, library.necompiler.getType(names[i])) for i in inputs])
    return functools.partial(program, *[names[i] for i in inputs], order="K", casting="unsafe", ex_uses_vml=False)


@functools.lru_cache(maxsize=1)
def bind(text):
    binding = json.loads(text)
    names = {"np": numpy, library_name: library, "dtype": dtype, "clock": time.perf_counter_ns}
    names.update(jobs, n=binding["N"], width=binding["Width"])
    views = {}  # operands in one place are one object, as they are for a user
    for operand in binding["Operands"]:
        names[operand["Name"]] = views.setdefault(operand["Offset"], view(operand))
    if "s" in names:
        names["b"] = names["s"]
    names["temporary"] = lambda type_name, which=0: scratch(binding["N"], type_name, which)
    names["compiled"] = functools.partial(compiled, names)
    *setup, statement = binding["Code"].split("\n")
    exec("\n".join(setup), names)
    exec(f"""
def run(times):
    out, start = None, clock()
    for _ in range(times):
        {statement}
    return clock() - start, out
""", names)
    return names


def publish(names, out):
    dst, result = names.get("dst"), names.get("result")
    if dst is not None:
        dst[: len(out)] = out
        out = len(out)
    if result is not None:
        result[...] = out


def serve(request):
    names = bind(request["Binding"])
    names["run"](request["Warm"])
    elapsed, out = names["run"](request["Times"])
    if request["Publish"] and out is not None:
        publish(names, out)
    return {"Elapsed": elapsed}


print(json.dumps({"Version": " ".join(versions)}), flush=True)
for line in sys.stdin:
    try:
        reply = serve(json.loads(line))
    except Exception as error:  # each library has its own way to say that it lacks a type
        reply = {"Error": f"{type(error).__name__}: {error}".split("\n")[0]}
    print(json.dumps(reply), flush=True)
