# The DCASE 2024 baseline's network, on strong labels alone: no mean teacher, mixup or other data.
# Put DESED and BEATs_iter3.pt beside this file, or change the paths to where they are.
network:
  use: sed-paper-network
  encoder: { encoder: { frozen: { path: BEATs_iter3.pt } } }
output: ../runs/sed-paper
data:
  - { audio: DESED/audio/train/strong_label_real, labels: DESED/metadata/train/audioset_strong.tsv }
  - DESED/audio/train/synthetic20/soundscapes
  - DESED/audio/train/synthetic21_train/soundscapes
validation: DESED/audio/validation/validation
cacheFrozen: true
examples: 1000000
batch: 24
shard: 4
rate: 0.001
warmup: 2000
weightDecay: 0
validateEvery: 50000
