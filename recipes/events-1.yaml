# The first of three parts of training `events` and `events-whisper`, at a steady rate.
network: events-network
output: ../runs/events-1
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
  loud: 0
examples: 164000
batch: 32
shard: 8
optimizer: muon
rate: 0.003
weightDecay: 0.1
warmup: 100
cooldown: 0
