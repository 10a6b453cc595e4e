"""What the benchmarks share: a stopwatch and a Markdown table."""

import time


def best_times(*works, repeats=3, patience=5.0):
    """For each work, the shortest of a few runs in seconds, and the last result. Slow work is not repeated.

    The works take turns, so that a slow spell of the machine falls on all of them.
    """
    times, results = [[] for _ in works], [None] * len(works)
    for _ in range(repeats):
        for k, work in enumerate(works):
            if sum(times[k]) < patience:
                start = time.perf_counter()
                results[k] = work()
                times[k].append(time.perf_counter() - start)
    return list(zip(map(min, times), results, strict=True))


def best_time(work, **limits):
    return best_times(work, **limits)[0]


def print_table(header, rows):
    """Print each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
