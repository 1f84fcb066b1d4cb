# The paper's four sets, with soundscapes/base in DESED's place. No clip here was trained on.
base: ../../shared/data/soundscapes/base
clips: { path: ../../shared/data/events/index.tsv, where: { split: [test, novel] } }
output: ../runs/dmix
known:
  dog: dog
  cat: cat
  vacuum_cleaner: vacuum_cleaner
  pouring_water: water_flowing
  brushing_teeth: brushing_teeth
  clock_alarm: phone
# The base scenes' labels close such pauses too.
gap: 0.2
