"""Seeded random scoring cases, full of what scorers disagree on. A turn is [recording, start, duration, label]."""
import itertools
import random


def turns(rng, recording, labels, grid):
    time = lambda most: round(rng.randint(0, round(most / grid)) * grid, 4)
    made = []
    for _ in range(rng.randint(2, 8)):
        start, length, label = time(20), round(time(6) + grid, 4), rng.choice(labels)
        kind = rng.random()
        if made and kind < 0.3:
            _, other_start, other_length, other_label = rng.choice(made)
            label = other_label if rng.random() < 0.6 else label
            if kind < 0.18:  # touching
                start = round(other_start + other_length, 4)
            else:  # nested
                start, length = round(other_start + time(other_length / 3), 4), round(time(other_length / 2) + grid, 4)
        elif made and kind < 0.36:
            length = 0
        made.append([recording, start, length, label])
    return made


def echo(rng, reference, labels, grid):
    """A hypothesis that is partly right."""
    names = {label: rng.choice(labels) for *_, label in reference}
    shift = lambda time: round(max(grid, time + rng.randint(-2, 2) * max(grid, 0.125 if grid == 0.125 else 0.1)), 4)
    return [[recording, shift(start), shift(length), names[label]] for recording, start, length, label in reference if rng.random() < 0.8]


def speaker_case(seed):
    rng = random.Random(seed)
    grid = rng.choice([0.125, 0.01, 0.001, 0.0001])
    case = {"reference": [], "hypothesis": [], "uem": [] if rng.random() < 0.5 else None}
    case.update(collar=rng.choice([0, 0.1, 0.25]), skipOverlap=rng.random() < 0.3)
    for recording in "abc"[: rng.choice([1, 1, 2, 3])]:
        reference = turns(rng, recording, "ABCD"[: rng.randint(1, 4)], grid)
        names = "vwxyz"[: rng.randint(1, 5)]
        hypothesis = turns(rng, recording, names, grid)[: rng.randint(1, 8)] + (echo(rng, reference, names, grid) if rng.random() < 0.5 else [])
        # The first recording is in every input, and the others may be missing from any.
        has = lambda: recording == "a" or rng.random() < 0.8
        case["reference"] += reference if has() else []
        case["hypothesis"] += hypothesis if has() else []
        if case["uem"] is not None and has():
            edges = sorted(rng.sample(range(1, 200), rng.choice([0, 2])))
            edges = [rng.choice([0, edges[0] // 2 if edges else 20]), *edges, 220]
            case["uem"] += [[recording, start / 8, end / 8] for start, end in zip(edges[::2], edges[1::2])]
    return case


def sound_case(seed):
    rng = random.Random(seed)
    grid = rng.choice([0.125, 0.01])
    case = {"reference": [], "hypothesis": [], "segment": rng.choice([1, 0.5, 0.1]), "tolerance": rng.choice([0.2, 0.25]), "offsetShare": rng.choice([0.2, 0.5])}
    for recording in "abc"[: rng.randint(1, 3)]:
        reference = turns(rng, recording, "ABC", grid) if recording == "a" or rng.random() < 0.8 else []
        same = [[*turn[:3], turn[3] if rng.random() < 0.8 else rng.choice("ABCD")] for turn in reference]
        found = [[*turn[:3], label] for label, group in itertools.groupby(same, lambda turn: turn[3]) for turn in echo(rng, list(group), "x", grid)]
        case["reference"] += reference
        case["hypothesis"] += found + turns(rng, recording, "ABCD", grid)[: rng.randint(recording == "a", 3)]
    return case
