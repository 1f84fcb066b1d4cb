# The second part: half the rate, sparser and longer scenes, louder backgrounds, and more weight on the embedding.
from: ../runs/events-1
network: { use: events-network, embeddingLoss: 0.15 }
output: ../runs/events-2
mix:
  clips:
    - { path: ../../shared/data/events/index.tsv, where: { split: train } }
    - { path: ../../shared/data/voices/index.tsv, where: { split: train }, label: speech }
  backgrounds:
    - ../../shared/data/backgrounds/coffee-shop.opus
    - ../../shared/data/backgrounds/fireplace.opus
    - ../../shared/data/backgrounds/storm.opus
    - ../../shared/data/backgrounds/summer-night.opus
    - ../../shared/data/backgrounds/waves.opus
  weights:
    {
      speech: 0.7,
      blender: 2,
      brushing_teeth: 3,
      cat: 3,
      frying_pan: 2,
      phone: 2,
      plates: 2,
      vacuum_cleaner: 3,
      water_flowing: 2,
    }
  fewer: 0.75
  long: 0.2
  empty: 0.03
examples: 96000
batch: 32
shard: 8
optimizer: muon
rate: 0.0015
weightDecay: 0.1
warmup: 50
seed: 1
validateEvery: 32000
cooldown: 0
