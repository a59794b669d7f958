"""Feeds our parsers random input, and prints the shortest that breaks each place or is slow.

Usage: python -m benchmarks.fuzz [SECONDS_A_PARSER] [SEED]
"""

import random
import sys
import time
import traceback

from tests.fuzz.targets import TARGETS

SLOW_SECONDS = 2
LONGEST_SHRUNK = 500


def fault_of(check, given):
    began = time.process_time()
    try:
        check(given)
    except Exception as error:  # noqa: BLE001 (whatever it is, it is the finding)
        frames = [f for f in traceback.extract_tb(error.__traceback__) if ".venv" not in f.filename]
        return f"{type(error).__name__} in {frames[-1].name}: {frames[-1].line}"
    return "slow" if time.process_time() - began > SLOW_SECONDS else ""


def shrunk(check, text, fault):
    position = 0
    while isinstance(text, str) and position < len(text) < LONGEST_SHRUNK:
        shorter = text[:position] + text[position + 1 :]
        if fault_of(check, shorter) == fault:
            text = shorter
        else:
            position += 1
    return text


def main(seconds=60, seed=1):
    broken = 0
    for name, (make, check) in TARGETS.items():
        rng, found, tried = random.Random(seed), {}, 0
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            given, tried = make(rng), tried + 1
            if fault := fault_of(check, given):
                found[fault] = min(found.get(fault, given), given, key=lambda one: len(repr(one)))
        print(f"{name}: {tried:,} inputs, {len(found)} faults", flush=True)
        for fault, given in found.items():
            print(f"  {fault}\n    {shrunk(check, given, fault)!a:.400}", flush=True)
        broken += len(found)
    return broken


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:3]))))
