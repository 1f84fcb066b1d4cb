"""An encoder from PyTorch: writes encoder.onnx, which onnx-encoder.yaml uses in place of MFCCs.

    pip install torch onnx
    python3 examples/export-encoder.py

Put your own module here. This one is untrained: a strided convolution that starts as a cosine transform.
"""
import math
from pathlib import Path

import torch

BANDS, WIDTH = 40, 24


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = torch.nn.Conv1d(BANDS, WIDTH, kernel_size=2, stride=2, bias=False)
        cosines = torch.cos(math.pi / BANDS * torch.outer(torch.arange(WIDTH), torch.arange(BANDS) + 0.5))
        self.conv.weight.data[:] = cosines[..., None]

    def forward(self, bands):
        """[batch, time, bands] to [batch, time / 2, width]."""
        return self.conv(bands.transpose(1, 2)).transpose(1, 2)


torch.onnx.export(Encoder().eval(), torch.zeros(1, 100, BANDS), Path(__file__).with_name("encoder.onnx"), dynamo=False,
                  input_names=["bands"], output_names=["frames"], dynamic_axes={"bands": {0: "batch", 1: "time"}})
