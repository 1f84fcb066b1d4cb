# Whatever is loud, under one label.
use: binary-key
speech: energy
select: { use: first-over, threshold: 1000000 }
fill: 0
