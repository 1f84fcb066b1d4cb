# The speech and overlap network of `x-vector`.
network: speech-network
output: ../runs/x-vector-speech
talk:
  voices: { path: ../../shared/data/voices/index.tsv, where: { split: train } }
  backgrounds: ../../shared/data/backgrounds
  music: ../../shared/data/music
  noises:
    - ../../shared/data/noises
    - path: ../../shared/data/events/index.tsv
      where:
        collection: dcase2016
        split: train
        class:
          [
            book,
            drawer,
            clear_throat,
            door_slam,
            door_wood_knock,
            keyboard_typing,
            keys_drop,
            phone,
            coughing,
            laughing,
          ]
  # These are in the measuring sets.
  without:
    - ../../shared/data/backgrounds/city.opus
    - ../../shared/data/backgrounds/rain.opus
    - ../../shared/data/backgrounds/wind.opus
    - ../../shared/data/music/fate.opus
  overlap: 0.5
holdOut: 0.06
window: 12
examples: 320000
batch: 16
shard: 8
optimizer: muon
rate: 0.003
weightDecay: 0.1
warmup: 100
cooldown: 0.6
validationScenes: 300
validateEvery: 80000
card:
  name: x-vector-speech
  license: CC BY 4.0
  about: |
    Voice activity and overlap detection for the pipeline `x-vector`. It looks 0.5 s ahead. Its conversations are synthetic, and
    their labels automatic, from each dry voice's energy. It finds little of the overlap in real meetings.

    Trained on LibriSpeech (Panayotov, Chen, Povey and Khudanpur; CC BY 4.0), speechocean762 (Zhang et al.; CC BY 4.0) and
    Common Voice 6.1 (Mozilla's contributors; CC0), mixed with DCASE 2016 task 2's events (Lafay, IRCCYN; CC BY 3.0) and with
    the music, sound effects and ambiences in [CREDITS.md](../CREDITS.md). All the speech is read, and most speakers
    were recorded once, for a few seconds.
