"""Writes librosa's spectra, log-mel and MFCCs of a seeded signal to test/fixtures/librosa.json.

    pip install librosa==0.11.0 && python3 packages/features/scripts/make-fixture.py
"""
import json
from pathlib import Path

import librosa
import numpy as np

time = np.arange(2400) / 16000
signal = 0.3 * np.sin(2 * np.pi * (300 + 9000 * time) * time) + 0.02 * np.random.default_rng(0).standard_normal(len(time))
samples = np.round(signal * 32768)


def case(window, hop, size, bands, coefficients):
    # diarist centres frame i on the middle of step i, and extends the ends by their own values.
    margin = (size - hop) // 2
    padded = np.pad(samples / 32768, (margin, size), "edge")
    power = np.abs(librosa.stft(padded, n_fft=size, win_length=window, hop_length=hop, center=False))[:, : len(samples) // hop] ** 2
    log_mel = np.log(librosa.filters.mel(sr=16000, n_fft=size, n_mels=bands, fmin=20, fmax=7600, htk=True, norm=1) @ power)
    flat = lambda matrix: [float(f"{value:.7g}") for value in matrix.T.ravel()]
    options = {"window": window / 16000, "step": hop / 16000, "bands": bands, "coefficients": coefficients}
    return {**options, "power": flat(power[:, :3]), "logMel": flat(log_mel), "mfcc": flat(librosa.feature.mfcc(S=log_mel, n_mfcc=coefficients))}


cases = [case(512, 320, 512, 40, 32), case(400, 160, 512, 23, 19), case(1024, 512, 1024, 64, 13)]
fixture = {"samples": samples.astype(int).tolist(), "cases": cases}
(Path(__file__).parent.parent / "test" / "fixtures" / "librosa.json").write_text(json.dumps(fixture, separators=",:") + "\n")
