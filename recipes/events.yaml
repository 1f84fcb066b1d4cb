# The last part of `events`, in which the rate falls to zero.
from: ../runs/events-2
network: { use: events-network, embeddingLoss: 0.15 }
output: ../runs/events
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
examples: 64000
batch: 32
shard: 8
optimizer: muon
rate: 0.0015
weightDecay: 0.1
warmup: 50
seed: 2
validationScenes: 600
# The sounds as they were recorded, and as few as in real clips: DESED's have 1.6 classes.
validationMix: { classes: [1, 3], fewer: 0.75, speed: 1, equalizer: 0 }
validateEvery: 32000
card:
  license: CC BY-NC 4.0. Non-commercial use only, as its training data requires
  about: |
    Open-set sound diarization: it puts each kind of sound on its own track, and names none.
    It has never heard a cow, frog, hen, pig, sheep or crow, which are kept for measuring.

    Trained on clips from ESC-50 (Piczak; CC BY-NC 3.0), UrbanSound8K (Salamon, Jacoby and Bello; CC BY-NC),
    Kitchen20 (Moreaux et al.), DCASE 2016 task 2 (Lafay; CC BY 3.0), FSDKaggle2018 (Fonseca et al.),
    LibriSpeech (Panayotov et al.; CC BY 4.0) and speechocean762 (Zhang et al.; CC BY 4.0), over freely licensed
    ambiences. The Freesound clips in Kitchen20 and FSDKaggle2018 have terms of their own, which were not checked.
    The scenes are synthetic and their labels automatic, from each clip's energy.
