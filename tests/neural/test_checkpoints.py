import json
import os
import subprocess
import sys

import ml_dtypes
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from citebrief import CitebriefError, Document, ask
from citebrief.machine import cpu_quota
from citebrief.neural import architectures
from citebrief.neural.runtime import Kernel, runtime
from citebrief.neural.summarizer import Source, Summarizer


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: edit_config(folder, model_type="t5"), "type 't5'"),
        (lambda folder: edit_config(folder, activation_function="relu"), "activation 'relu'"),
        (lambda folder: edit_config(folder, encoder_layers=3), "incomplete"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "no safetensors"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "damaged"),
        (lambda folder: (folder / "config.json").unlink(), "config.json"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer"),
    ],
)
def test_an_unusable_checkpoint_is_refused_and_leaves_nothing(tiny_bart, models_cache, spoil, message):
    spoil(tiny_bart[0])
    with pytest.raises(CitebriefError, match=message):
        Summarizer(str(tiny_bart[0]), Kernel.INT8)
    assert not [path for path in models_cache.iterdir() if path.is_dir()]


def test_weights_may_be_bfloat16(tiny_bart):
    folder, weights = tiny_bart
    save_file(
        {name: weight.astype(ml_dtypes.bfloat16) for name, weight in weights.items()}, folder / "model.safetensors"
    )
    table = Summarizer(str(folder), Kernel.FLOAT).model.embeddings
    assert abs(table - weights["shared.weight"]).max() < 0.01


def test_a_tokenizer_may_come_as_vocabulary_and_merges(tiny_bart):
    folder = tiny_bart[0]
    expected = Summarizer(str(folder), Kernel.FLOAT).tokenizer.encode("the mill rose").ids
    Tokenizer.from_file(str(folder / "tokenizer.json")).model.save(str(folder))
    (folder / "tokenizer.json").unlink()
    assert Summarizer(str(folder), Kernel.FLOAT).tokenizer.encode("the mill rose").ids == expected


def test_an_interrupted_conversion_is_done_again_and_a_finished_one_is_not(tiny_bart, monkeypatch):
    def interrupt(graph):
        raise KeyboardInterrupt

    name = str(tiny_bart[0])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(architectures, "bart_decoder", interrupt)
        Summarizer(name, Kernel.INT8)
    first = Summarizer(name, Kernel.INT8).summarize([Source(["the mill"])])
    monkeypatch.setattr(architectures, "bart_decoder", interrupt)
    assert Summarizer(name, Kernel.INT8).summarize([Source(["the mill"])]) == first


def test_offline_with_no_model_the_error_says_what_to_do_and_extractive_works(tmp_path):
    (tmp_path / "mill.txt").write_text("The mill was built in 1820 by the river.")
    environment = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path / "hub"),
        "CITEBRIEF_CACHE": str(tmp_path / "c"),
    }
    environment.pop("HF_HUB_CACHE", None)
    command = [sys.executable, "-m", "citebrief", "ask", "When was the mill built?", str(tmp_path / "mill.txt")]
    failed = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert failed.returncode == 2
    assert "huggingface.co" in failed.stderr and "--extractive" in failed.stderr and "Traceback" not in failed.stderr
    quoted = subprocess.run([*command, "--extractive"], env=environment, capture_output=True, text=True)
    assert quoted.stdout.startswith("The mill was built in 1820 by the river. [1]")


def test_cuda_with_no_gpu_is_a_clear_error():
    if "CUDAExecutionProvider" in runtime().get_available_providers():
        pytest.skip("this computer may have a GPU")
    with pytest.raises(CitebriefError, match="onnxruntime-gpu"):
        ask("When?", [Document("a", "Now.")], device="cuda")


@pytest.mark.parametrize(("limit", "cores"), [("max 100000", None), ("250000 100000", 2), ("50000 100000", 1)])
def test_a_container_quota_limits_the_threads(tmp_path, limit, cores):
    (tmp_path / "cpu.max").write_text(limit)
    assert cpu_quota(tmp_path) == cores
