# yaml-language-server: $schema=../packages/experiments/experiment.schema.json
# Twenty values of the distance at which merging stops. bench/experiments.ts times it.
datasets: ../../shared/data/conversations
pipelines: binary-key
grid:
  select.threshold: { from: -1.33, to: 0.57, steps: 20 }
output: ../runs/sweep
