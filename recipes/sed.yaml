# The closed-set baseline, on the ten household classes.
network: sed-network
output: ../runs/sed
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
card:
  license: CC BY-NC 4.0. Non-commercial use only, as its training data requires
  about: |
    Closed-set sound event detection: the baseline that `events` is compared with. Any other sound is missed, or
    is given one of its ten names.

    Trained on clips from ESC-50 (Piczak; CC BY-NC 3.0), UrbanSound8K (Salamon, Jacoby and Bello; CC BY-NC),
    Kitchen20 (Moreaux et al.), DCASE 2016 task 2 (Lafay; CC BY 3.0), LibriSpeech (Panayotov et al.; CC BY 4.0) and
    speechocean762 (Zhang et al.; CC BY 4.0), over freely licensed ambiences. The Freesound clips in Kitchen20 have
    terms of their own, which were not checked.
    The scenes are synthetic and their labels automatic, from each clip's energy.
