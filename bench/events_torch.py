"""The network of `events` in PyTorch, with the shipped weights: the peer in bench/events.ts.

    events_torch.py MODEL check FEATURES ACTIVITIES   the largest difference from diarist's activities
    events_torch.py MODEL train THREADS BATCH         scenes a second in training, on features that are ready
    events_torch.py MODEL infer THREADS BATCH         the same in inference
    events_torch.py MODEL files FOLDER                reads WAV files, and prints how many frames sound
"""
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import torch
import torch.nn.functional as F

folder, task, *args = sys.argv[1:]
stored = onnx.load(Path(folder) / "model.onnx").graph.initializer
W = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in stored if not t.name.startswith("%")}
gru = torch.nn.GRU(128, 64, bidirectional=True, batch_first=True)
for side, suffix in enumerate(["", "_reverse"]):
    part = lambda name: W[f"encoder.bigru.layer0.{name}"][side]
    # ONNX has the update gate first, and PyTorch the reset gate.
    for name, value in zip(["weight_ih", "weight_hh", "bias_ih", "bias_hh"], [part("input"), part("recurrent"), *part("bias").chunk(2)]):
        getattr(gru, f"{name}_l0{suffix}").data = torch.cat([value[64:128], value[:64], value[128:]])

linear = lambda name, x: F.linear(x, W[f"{name}.weight"], W.get(f"{name}.bias"))
norm = lambda name, x: F.layer_norm(x, x.shape[-1:], W[f"{name}.weight"], W[f"{name}.bias"])


def attend(name, x, source):
    q, k, v = (linear(f"{name}.{part}_proj", y).unflatten(2, (4, -1)).transpose(1, 2) for part, y in zip("qkv", [x, source, source]))
    return linear(f"{name}.out_proj", F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))


def layer(name, x, source=None):
    if source is not None:
        x = x + attend(f"{name}.cross", norm(f"{name}.cross.norm", x), source)
    normal = norm(f"{name}.self.norm", x)
    x = x + attend(f"{name}.self", normal, normal)
    return x + linear(f"{name}.feed.fc2", linear(f"{name}.feed.fc1", norm(f"{name}.feed.norm", x)).relu())


def pool(logits, frames):
    weights = logits.detach().sigmoid().mT
    return weights / (weights.sum(2, keepdim=True) + 1) @ frames


def network(features, training=False):
    x = features.mT.unflatten(1, (2, -1)).contiguous(memory_format=torch.channels_last)
    for i in range(4):
        x = F.conv2d(x, W[f"encoder.block{i}.conv.weight"], stride=(2, 1 if i else 2), padding=1)
        statistics = (W[f"encoder.block{i}.norm.{name}"] for name in ["running_mean", "running_var", "weight", "bias"])
        x = F.batch_norm(x, *statistics, training=training, eps=1e-3).relu()
    x = linear("encoder.bigru.projection", x.flatten(1, 2).mT)
    encoded = x + gru(x)[0]
    frames = norm("head.norm", layer("head.layer1", layer("head.layer0", encoded)))
    queries, logits = W["head.attractors.queries"] + frames.mean(1, keepdim=True), []
    for name in ["head.attractors.layer0", "head.attractors.layer1"]:
        if logits:
            queries = queries + linear(f"{name}.picked", pool(logits[-1], frames))
        queries = layer(name, queries, frames)
        logits.append(frames @ linear(f"{name}.direction", norm(f"{name}.norm", queries)).mT / 128**0.5)
    embeddings = F.normalize(linear("head.embedding", torch.cat([pool(logits[-1], frames), norm("head.query_norm", queries)], 2)), dim=2)
    return logits, embeddings, encoded


def speed(step):
    """Scenes a second, by the median step."""
    torch.set_num_threads(int(args[0]))
    features, times = torch.randn(int(args[1]), 312, 128), []
    while sum(times) < 4:
        start = time.perf_counter()
        step(features)
        times.append(time.perf_counter() - start)
    return len(features) / np.median(times)


if task == "train":
    from scipy.optimize import linear_sum_assignment

    by_frame, by_channel = torch.nn.Linear(128, 76), torch.nn.Linear(96, 76, bias=False)
    trained = [w.requires_grad_() for name, w in W.items() if "running" not in name and "bigru.layer0" not in name]
    optimizer = torch.optim.AdamW([*trained, *gru.parameters(), *by_frame.parameters(), *by_channel.parameters()], 1e-5, fused=True)

    def step(features):
        logits, embeddings, encoded = network(features, True)
        targets, classes = torch.rand(len(features), 4, 156).round(), by_frame(encoded)
        loss = F.binary_cross_entropy_with_logits(classes, torch.zeros_like(classes))
        loss = loss + F.cross_entropy(by_channel(embeddings).flatten(0, 1), torch.arange(4).repeat(len(features)))
        for own in logits:
            orders = [linear_sum_assignment(gains, maximize=True)[1] for gains in (targets @ own.detach()).mT.numpy()]
            loss = loss + F.binary_cross_entropy_with_logits(own.mT, torch.stack([y[order] for y, order in zip(targets, orders)]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    print(speed(step))
    sys.exit()

torch.set_grad_enabled(False)
if task == "infer":
    print(speed(network))
elif task == "check":
    features, activities = (torch.from_file(path, size=Path(path).stat().st_size // 4, dtype=torch.float32) for path in args)
    print((network(features.view(1, 312, 128))[0][-1].sigmoid().flatten() - activities).abs().max().item())
else:
    import soundfile
    from torchaudio.transforms import MelSpectrogram

    mel, paths, sounding = MelSpectrogram(16000, 1024, hop_length=512, f_min=20, f_max=7600, n_mels=64), sorted(Path(args[0]).glob("*.wav")), 0
    for first in range(0, len(paths), 8):
        samples = np.stack([soundfile.read(path, 160000, dtype="float32", fill_value=0)[0] for path in paths[first : first + 8]])
        levels = (mel(torch.tensor(samples))[..., :312].mT + 1e-20).log()
        levels = (levels - levels.amax((1, 2), keepdim=True)).clamp(min=-16.1)
        planes = torch.cat([levels + 8.05, levels + 3 - levels.kthvalue(31, 1, keepdim=True).values], 2) / 4
        sounding += (network(planes)[0][-1] > 0).sum().item()
    print(sounding)
