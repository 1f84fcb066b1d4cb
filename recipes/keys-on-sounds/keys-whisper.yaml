# The same over the frames of Whisper's second layer.
use: binary-key
speech: energy
fill: 0
features: { use: whisper, layers: 2 }
quiet: 0
