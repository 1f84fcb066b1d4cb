"""Writes what torchaudio, transformers and SpeechBrain give for a fixed signal, to test/fixtures.

    pip install torch==2.8.0 torchaudio==2.8.0 transformers==5.27.1 speechbrain==1.1.2
    python3 packages/pipelines/scripts/make-references.py

The BEATs checkpoint there has the real layout, small sizes and seeded random weights. Given a folder, this writes one
of the real size there instead, which `DIARIST_BEATS=FOLDER npm test -- pretrained` then checks.
"""
import json
import sys
from pathlib import Path

import numpy as np
import torch
import torchaudio
from speechbrain.lobes.models.beats import BEATs

WHISPER = {"pretrained_model_name_or_path": "openai/whisper-tiny", "revision": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"}
ITER3 = dict(input_patch_size=16, embed_dim=512, conv_bias=False, encoder_layers=12, encoder_embed_dim=768,
             encoder_ffn_embed_dim=3072, encoder_attention_heads=12, activation_fn="gelu", layer_norm_first=False,
             deep_norm=True, dropout=0.1, conv_pos=128, conv_pos_groups=16, relative_position_embedding=True,
             num_buckets=320, max_distance=800, gru_rel_pos=True)
SMALL = dict(ITER3, embed_dim=8, encoder_layers=2, encoder_embed_dim=12, encoder_ffn_embed_dim=16,
             encoder_attention_heads=3, conv_pos=8, conv_pos_groups=2, num_buckets=32, max_distance=60)


def signal(seconds):
    """The same as `signal` in test/pretrained.test.ts: a warbling tone, and noise that comes and goes."""
    i = np.arange(round(16000 * seconds), dtype=np.int64)
    noise = (i * i % 65521 * 40503 + i * 7919) % 65521 / 65521 - 0.5
    return torch.tensor(0.2 * np.sin(0.2 * i + 300 * np.sin(i / 3000)) + 0.2 * noise * (1.1 + np.sin(i / 1700))).float()


def sampled(frames):
    """A [time, width] result as its shape and about 600 of its values."""
    stride = frames.numel() // 600 | 1
    values = [float(f"{value:.7g}") for value in frames.flatten()[::stride].tolist()]
    return {"shape": list(frames.shape), "stride": stride, "values": values}


def write(path, data):
    path.write_text(json.dumps(data, separators=",:") + "\n")


def beats(folder, settings):
    torch.manual_seed(0)
    path = folder / "beats.pt"
    # SpeechBrain takes its settings only from a checkpoint, which it then loads.
    torch.save({"cfg": settings, "model": {}}, path)
    load, BEATs.load_state_dict = BEATs.load_state_dict, lambda *_: None
    model = BEATs(str(path))
    BEATs.load_state_dict = load
    for weight in model.parameters():
        weight += torch.randn_like(weight) * (0.2 if weight.numel() <= 4096 else 0.5 * weight[0].numel() ** -0.5)
    released = lambda name: name.replace("parametrizations.weight.original0", "weight_g").replace("parametrizations.weight.original1", "weight_v")
    state = model.state_dict()
    torch.save({"cfg": settings, "model": type(state)((released(name), value) for name, value in state.items())}, path)
    write(folder / "beats.json", sampled(BEATs(str(path)).extract_features(signal(10)[None], torch.ones(1))[0][0]))


def others(folder):
    from transformers import WhisperFeatureExtractor, WhisperModel

    clip = signal(1.3)
    mel = torchaudio.transforms.MelSpectrogram(16000, 2048, 2048, 256, 0, 8000, n_mels=128, power=1,
                                               window_fn=torch.hamming_window, wkwargs={"periodic": False})
    decibels = (20 * mel(clip).clamp(min=1e-5).log10()).clamp(-50, 80).T
    fbank = lambda **options: torchaudio.compliance.kaldi.fbank(clip[None] * 32768, **options)
    extractor = WhisperFeatureExtractor()
    whisper_mel = lambda samples, **options: extractor(samples.numpy(), sampling_rate=16000, return_tensors="pt", **options).input_features
    encoded = WhisperModel.from_pretrained(**WHISPER).encoder(whisper_mel(signal(30)), output_hidden_states=True)
    write(folder / "references.json", {
        "dcase-mel": sampled(2 * (decibels - decibels.min()) / (decibels.max() - decibels.min() + 1e-8) - 1),
        "kaldi-fbank": sampled(fbank(num_mel_bins=80)),
        "kaldi-fbank with Hamming's window": sampled(fbank(num_mel_bins=80, window_type="hamming")),
        "beats-fbank": sampled((fbank(num_mel_bins=128) - 15.41663) / (2 * 6.55582)),
        "whisper-mel": sampled(whisper_mel(clip, padding=False)[0].T),
        "adaptive-pool": sampled(torch.nn.functional.adaptive_avg_pool1d(fbank(num_mel_bins=80).T, 37).T),
        "whisper": sampled(encoded.last_hidden_state[0]),
        "whisper's second layer": sampled(encoded.hidden_states[2][0]),
    })


torch.set_grad_enabled(False)
if len(sys.argv) > 1:
    beats(Path(sys.argv[1]), ITER3)
else:
    fixtures = Path(__file__).parent.parent / "test" / "fixtures"
    beats(fixtures, SMALL)
    others(fixtures)
