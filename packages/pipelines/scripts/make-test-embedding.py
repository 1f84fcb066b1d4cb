"""Trains test/fixtures/embedding.onnx: a toy speaker embedding with WeSpeaker's tensors, so that tests need no download.

    pip install torch==2.8.0 torchaudio==2.8.0 onnx soundfile
    python3 packages/pipelines/scripts/make-test-embedding.py ../shared/data/voices

It learns from the `train` voices, which are from LibriSpeech (Panayotov et al.) and speechocean762 (Zhang et al.), both
CC BY 4.0. Each voice at each of three speeds is a class.
"""
import csv
import random
import sys
from pathlib import Path

import soundfile
import torch
from torch import nn
from torchaudio.compliance.kaldi import fbank
from torchaudio.functional import resample

STEPS, BATCH, FRAMES, WIDTH = 4000, 64, 150, 64


class Embedding(nn.Module):
    def __init__(self):
        super().__init__()
        layer = lambda a, b, size, stride: [nn.Conv1d(a, b, size, stride), nn.ReLU(), nn.BatchNorm1d(b)]
        self.frames = nn.Sequential(*layer(80, WIDTH, 3, 2), *layer(WIDTH, WIDTH, 3, 1), *layer(WIDTH, 2 * WIDTH, 1, 1))
        self.out = nn.Sequential(nn.Linear(4 * WIDTH, WIDTH), nn.BatchNorm1d(WIDTH))

    def forward(self, feats):
        x = self.frames(feats.transpose(1, 2))
        return self.out(torch.cat([x.mean(2), x.std(2)], 1))


def read_voices(folder):
    voices = {}
    for row in csv.DictReader(open(folder / "index.tsv"), delimiter="\t"):
        if row["split"] != "train":
            continue
        samples = torch.tensor(soundfile.read(folder / row["path"], dtype="float32")[0])
        for speed in (7, 8, 9):
            noisy = resample(samples, speed, 8)
            noisy = noisy + torch.randn_like(noisy) * noisy.std() * 10 ** random.uniform(-3, -1)
            step = noisy.std() * random.choice([0.001, 0.05, 0.15])
            noisy = (noisy / step).round() * step
            voices.setdefault((row["speaker"], speed), []).append(fbank(noisy[None] * 32768, num_mel_bins=80, window_type="hamming"))
    return [voice for voice in map(torch.cat, voices.values()) if len(voice) > 2 * FRAMES]


def excerpt(voice):
    x = voice[(start := random.randrange(len(voice) - FRAMES)) : start + FRAMES].clone()
    if random.random() < 0.2:
        x[:, random.randrange(55, 80) :] = 0
    return x - x.mean(0)


random.seed(0)
torch.manual_seed(0)
voices = read_voices(Path(sys.argv[1]))
model, classes = Embedding(), nn.Parameter(torch.randn(len(voices), WIDTH) / 8)
optimizer = torch.optim.AdamW([*model.parameters(), classes], weight_decay=0.05)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=STEPS)
for _ in range(STEPS):
    who = torch.randint(len(voices), (BATCH,))
    embeddings = model(torch.stack([excerpt(voices[i]) for i in who]))
    loss = nn.functional.cross_entropy(15 * nn.functional.normalize(embeddings) @ nn.functional.normalize(classes).T, who)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    schedule.step()
path = Path(__file__).parent.parent / "test" / "fixtures" / "embedding.onnx"
torch.onnx.export(model.eval(), torch.zeros(1, FRAMES, 80), path, input_names=["feats"], output_names=["embs"],
                  dynamic_axes={"feats": {0: "batch", 1: "time"}}, dynamo=False)
