# A diarizer on the very scenes that `sed` is trained on, for a fair test on sounds that neither has heard.
network: events-network
output: ../runs/events-ten
mix:
  clips:
    - path: ../../shared/data/events/index.tsv
      where:
        split: train
        class: [blender, brushing_teeth, cat, dog, frying_pan, phone, plates, speech, vacuum_cleaner, water_flowing]
    - { path: ../../shared/data/voices/index.tsv, where: { split: train }, label: speech }
  backgrounds:
    - ../../shared/data/backgrounds/coffee-shop.opus
    - ../../shared/data/backgrounds/fireplace.opus
    - ../../shared/data/backgrounds/storm.opus
    - ../../shared/data/backgrounds/summer-night.opus
    - ../../shared/data/backgrounds/waves.opus
  weights: { speech: 0.4, dog: 0.6, brushing_teeth: 1.5, cat: 1.5, vacuum_cleaner: 1.5 }
  fewer: 0.75
examples: 64000
batch: 32
shard: 8
optimizer: muon
rate: 0.003
weightDecay: 0.1
warmup: 100
cooldown: 0.5
validationScenes: 600
# The sounds as they were recorded, and as few as in real clips: DESED's have 1.6 classes.
validationMix: { classes: [1, 3], fewer: 0.75, speed: 1, equalizer: 0 }
validateEvery: 32000
