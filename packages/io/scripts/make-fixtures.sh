#!/usr/bin/env bash
# Encodes one signal, which test/signals.ts also computes, with ffmpeg's codecs.
set -euo pipefail
cd "$(dirname "$0")/../test/fixtures"

encode() {
  local rate=$1 && shift
  ffmpeg -nostdin -v error -y -f lavfi -i "aevalsrc='0.5*sin(2*PI*(200+300*t)*t)|0.25*sin(2*PI*(1500-200*t)*t)':s=$rate:d=1" \
    -fflags +bitexact "$@"
}
encode 8000 -sample_fmt s16 chirps.flac
encode 8000 -sample_fmt s16 -c:a flac chirps.oga
encode 44100 -b:a 64k chirps.mp3
encode 22050 -q:a 5 chirps.ogg
encode 48000 -b:a 48k chirps.opus
for codec in pcm_alaw pcm_mulaw adpcm_ima_wav adpcm_ms; do encode 8000 -c:a $codec $codec.wav; done
