"""Makes the demo's conversation, and its labels, from three Piper text-to-speech voices.

    pip install piper-tts==1.8.0 huggingface_hub scipy
    python3 packages/cli/scripts/make-sample.py          (needs ffmpeg)

The labels are automatic: where each dry voice is within 35 dB of its loudest, with pauses under 0.3 s closed.
"""
import subprocess
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.signal import lfilter, resample_poly

RATE, FRAME = 16000, 160
VOICES = {
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
}
SCRIPT = [
    ("cori", "Good morning. We have nine hours of interviews from the harbour, and nobody wrote down who was talking."),
    ("john", "I listened to the first tape yesterday. There is a fisherman, his daughter, and somebody who only talks about the weather."),
    ("ljspeech", "Marking all of that by hand would take us the rest of the month. Could the computer make a first pass?"),
    ("john", "It could, as long as it runs on the old laptop in the boat shed."),
    ("cori", "The method needs no training. It builds a small model from the recording itself, and gives every second of speech a key."),
    ("ljspeech", "So two stretches with similar keys probably belong to the same person. What happens when they all shout at once?"),
    ("john", "Then it picks the loudest, I suppose. That is what the fisherman does as well."),
    ("cori", "Let us try it on this conversation first, and count the mistakes before lunch."),
    ("ljspeech", "Agreed. I will bring the sandwiches, and you can bring the scores."),
]


def load(path):
    hf_hub_download("rhasspy/piper-voices", f"{path}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{path}.onnx"))


def speak(voice, text):
    # Without the model's own noise, every run gives the same speech.
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    pause = np.zeros(voice.config.sample_rate // 5)
    speech = np.concatenate([part for chunk in chunks for part in (chunk.audio_float_array, pause)])
    speech = resample_poly(speech, RATE, voice.config.sample_rate)
    return 0.06 * speech / speech.std()


def active_spans(speech):
    energy = (speech[: len(speech) // FRAME * FRAME].reshape(-1, FRAME) ** 2).mean(1)
    loud = np.flatnonzero(energy > energy.max() * 10**-3.5)
    groups = np.split(loud, np.flatnonzero(np.diff(loud) > 0.3 * RATE / FRAME) + 1)
    return [(group[0] * FRAME / RATE, (group[-1] + 1) * FRAME / RATE) for group in groups]


def main():
    random = np.random.default_rng(0)
    voices = {name: load(path) for name, path in VOICES.items()}
    audio, lines = np.zeros(RATE // 2), []
    for name, text in SCRIPT:
        speech, offset = speak(voices[name], text), len(audio) / RATE
        for start, end in active_spans(speech):
            lines.append(f"SPEAKER conversation 1 {offset + start:.3f} {end - start:.3f} <NA> <NA> {name} <NA> <NA>\n")
        audio = np.concatenate([audio, speech, np.zeros(int(random.uniform(0.1, 0.5) * RATE))])
    room = lfilter([1], [1, -0.9], random.standard_normal(len(audio)))
    audio += 0.001 * room / room.std()

    sample = Path(__file__).parent.parent / "sample"
    (sample / "conversation.rttm").write_text("".join(lines))
    encode = f"ffmpeg -v error -y -f f32le -ar {RATE} -i - -b:a 24k -fflags +bitexact".split()
    subprocess.run([*encode, sample / "conversation.opus"], input=audio.astype("f4").tobytes(), check=True)


main()
