"""Runs the real scorers on random cases, and writes the cases with their answers to test/fixtures.

    apt-get install sctk
    pip install pyannote.metrics==4.3.0 spy-der==0.4.1 sed_eval==0.2.1 intervaltree
    PYTHONPATH=/path/to/dscore python3 packages/metrics/scripts/run-peers.py

An answer is null where the scorer fails. DER's parts are [reference, miss, false alarm, confusion] in seconds.
"""
import json
import re
import subprocess
import tempfile
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

import sed_eval
import spyder
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm, load_uem
from pyannote.metrics import detection, diarization
from random_cases import sound_case, speaker_case
from scorelib import rttm as dscore_rttm, score as dscore_score, turn as dscore_turn, uem as dscore_uem

warnings.simplefilter("ignore")
FOLDER = Path(tempfile.mkdtemp())


def write(case, keep=lambda turn: True):
    paths = [FOLDER / name for name in ("reference.rttm", "hypothesis.rttm", "scored.uem")]
    for path, turns in zip(paths, (case["reference"], case["hypothesis"])):
        path.write_text("".join("SPEAKER {} 1 {} {} <NA> <NA> {} <NA> <NA>\n".format(*turn) for turn in turns if keep(turn)))
    paths[2].write_text("".join("{} 1 {} {}\n".format(*row) for row in case["uem"] or []))
    return paths


def md_eval(case):
    reference, hypothesis, uem = write(case)
    command = ["sctk", "md-eval", "-r", reference, "-s", hypothesis, "-c", str(case["collar"])]
    command += (["-u", uem] if case["uem"] else []) + (["-1"] if case["skipOverlap"] else [])
    output = subprocess.run(command, capture_output=True, text=True).stdout
    names = ("SCORED SPEAKER", "MISSED SPEAKER", "FALARM SPEAKER", "SPEAKER ERROR")
    return {"parts": [float(re.search(name + r" TIME = *([\d.]+)", output)[1]) for name in names]}


def dscore(case):
    # A turn of no length is fatal to dscore, so it is not shown any.
    *files, uem = write(case, lambda turn: turn[2] > 0)
    sides = [dscore_rttm.load_rttm(path)[0] for path in files]
    uem = dscore_uem.load_uem(uem) if case["uem"] else dscore_uem.gen_uem(*sides)
    sides = [dscore_turn.merge_turns(dscore_turn.trim_turns(turns, uem)) for turns in sides]
    _, total = dscore_score.score(*sides, uem, collar=case["collar"], ignore_overlaps=case["skipOverlap"])
    return {"der": total.der / 100, "jer": total.jer / 100, "clustering": total[3:]}


def pyannote(case):
    *files, uem = write(case)
    references, hypotheses = map(load_rttm, files)
    regions = load_uem(uem) if case["uem"] else {}
    options = {"collar": 2 * case["collar"], "skip_overlap": case["skipOverlap"]}
    der, jer, speech = diarization.DiarizationErrorRate(**options), diarization.JaccardErrorRate(**options), detection.DetectionErrorRate(**options)
    purity, coverage, overlap = diarization.DiarizationPurity(), diarization.DiarizationCoverage(), detection.DetectionErrorRate()
    for uri, reference in references.items():
        sides, region = (reference, hypotheses.get(uri, Annotation(uri))), regions.get(uri)
        for metric in (der, jer, speech):
            metric(*sides, uem=region)
        # Purity and coverage take a UEM and ignore it.
        sides = [side.crop(region) if region else side for side in sides]
        purity(*sides), coverage(*sides)
        overlap(*[side.get_overlap().to_annotation() for side in sides], uem=Timeline([Segment(0, 99)]))
    parts = [der[name] for name in ("total", "missed detection", "false alarm", "confusion")]
    return {"parts": parts, "jer": abs(jer), "speech": abs(speech), "overlap": abs(overlap), "purity": abs(purity), "coverage": abs(coverage)}


def spyder_parts(case, regions):
    sides = [{}, {}]
    for side, turns in zip(sides, (case["reference"], case["hypothesis"])):
        for recording, start, length, label in turns:
            # A turn of no length never ends in spyder, so it is not shown any.
            side.setdefault(recording, []).extend([(label, start, start + length)] * (length > 0))
    uem = case["uem"] and {name: [(start, end) for recording, start, end in case["uem"] if recording == name] for name in sides[0]}
    total = spyder.DER(*sides, uem, regions=regions, collar=case["collar"])["Overall"]
    return [total.duration * rate for rate in (1, total.miss, total.falarm, total.conf)]


def spy_der(case):
    def apart(regions):
        # spyder ends in a segmentation fault on some cases.
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(spyder_parts, case, regions).result()

    parts = apart("nonoverlap" if case["skipOverlap"] else "all")
    return {"parts": parts, "single": attempt(apart, "single"), "overlap": attempt(apart, "overlap")}


def sed(case):
    labels = sorted({turn[3] for turn in case["reference"] + case["hypothesis"]})
    segment = sed_eval.sound_event.SegmentBasedMetrics(labels, time_resolution=float(case["segment"]))
    event = sed_eval.sound_event.EventBasedMetrics(labels, t_collar=case["tolerance"], percentage_of_length=case["offsetShare"])
    answer = {}
    for name, metric in (("segment", segment), ("event", event)):
        metric.empty_system_output_handling = "zero_score"
        for recording in "abc":
            events = lambda turns: [{"onset": start, "offset": start + length, "event_label": label} for clip, start, length, label in turns if clip == recording]
            metric.evaluate(events(case["reference"]), events(case["hypothesis"]))
        overall, macro = metric.results_overall_metrics(), metric.results_class_wise_average_metrics()
        scores = overall["f_measure"]
        answer[name] = [scores["f_measure"], macro["f_measure"]["f_measure"], scores["precision"], scores["recall"], overall["error_rate"]["error_rate"]]
    return answer


def attempt(run, *arguments):
    try:
        return json.loads(json.dumps(run(*arguments), allow_nan=False), parse_float=lambda text: round(float(text), 6))
    except (ArithmeticError, BrokenExecutor, KeyError, TypeError, ValueError):
        return None


def save(name, cases, peers):
    lines = [json.dumps({**case, "answers": {peer: attempt(run, case) for peer, run in peers.items()}}, separators=",:") for case in cases]
    (Path(__file__).parent.parent / "test" / "fixtures" / name).write_text("\n".join(lines) + "\n")


save("speakers.jsonl", map(speaker_case, range(700)), {"md-eval": md_eval, "dscore": dscore, "pyannote": pyannote, "spyder": spy_der})
save("sounds.jsonl", map(sound_case, range(520)), {"sed_eval": sed})
