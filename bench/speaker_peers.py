"""Diarizes a 16 kHz WAV file with a peer, and prints RTTM.

    speaker_peers.py sherpa-onnx|senko WAV THREADS SEGMENTATION.onnx EMBEDDING.onnx

senko has its own copies of its models. sherpa-onnx needs metadata in both, which is added to copies beside the WAV.
"""
import contextlib
import sys
from pathlib import Path

peer, wav, threads, segmentation, embedding = sys.argv[1:]
wav, threads = Path(wav), int(threads)


def described(path, name, **metadata):
    copy = wav.parent / name
    if not copy.exists():
        import onnx

        model = onnx.load(path)
        onnx.helper.set_model_props(model, {key: str(value) for key, value in metadata.items()})
        onnx.save(model, copy)
    return str(copy)


def sherpa():
    import sherpa_onnx as s
    import soundfile

    windows = described(segmentation, "sherpa-segmentation.onnx", sample_rate=16000, window_size=160000, num_speakers=3,
                        receptive_field_size=991, receptive_field_shift=270, powerset_max_classes=2, num_classes=7)
    voices = described(embedding, "sherpa-embedding.onnx", framework="3d-speaker", language="en", sample_rate=16000,
                       output_dim=192, normalize_samples=1, feature_normalize_type="global-mean")
    config = s.OfflineSpeakerDiarizationConfig(
        segmentation=s.OfflineSpeakerSegmentationModelConfig(
            pyannote=s.OfflineSpeakerSegmentationPyannoteModelConfig(model=windows), num_threads=threads),
        embedding=s.SpeakerEmbeddingExtractorConfig(model=voices, num_threads=threads),
        clustering=s.FastClusteringConfig())
    found = s.OfflineSpeakerDiarization(config).process(soundfile.read(wav, dtype="float32")[0])
    return [(turn.start, turn.end, turn.speaker) for turn in found.sort_by_start_time()]


def senko():
    import senko

    found = senko.Diarizer(device="cpu", warmup=False).diarize(str(wav))
    return [(turn["start"], turn["end"], turn["speaker"]) for turn in found["raw_segments"]]


with contextlib.redirect_stdout(sys.stderr):
    turns = {"sherpa-onnx": sherpa, "senko": senko}[peer]()
for start, end, speaker in turns:
    print(f"SPEAKER {wav.stem} 1 {start:.3f} {end - start:.3f} <NA> <NA> {speaker} <NA> <NA>")
