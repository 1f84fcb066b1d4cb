# Binary keys over the frames of a network that export-encoder.py wrote.
use: binary-key
features:
  use: onnx
  path: encoder.onnx
  features: { use: kaldi-fbank, bands: 40 }
