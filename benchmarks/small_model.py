"""A real small model plays two tasks of each family through `acworld llm` and a local server.

Run it by `make small-model`, with llama.cpp's `llama-server` on the PATH. It downloads 3.4 GB.
"""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

import acworld_env as acw
from acworld_env.cli.printing import interval, print_table
from acworld_env.evaluation import Evaluation
from acworld_env.scenarios.tasks.policies import TASK_POLICIES

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
IDS = [name for name in acw.ids() if name.startswith("task-") and name != "task-all"]
SEEDS, OPTIONS = 2, {"difficulty": 1, "split": "test"}
PLAY = "--mode json --temperature 0.7 --json-calls 1 --max-turns 8 --max-tokens 100 --parallel 1"
SERVE = "--offline --no-ui -c 8192 -t 1 -np 1 --flash-attn off --device none"
LOOPBACK = "127.0.0.1"


def describe(writer: gguf.GGUFWriter, config: dict, source: Path) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    numbers = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens, kinds = sorted(numbers, key=numbers.get), gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kinds.CONTROL if token in special else kinds.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def convert(source: Path, target: Path) -> None:
    """To the one format that llama.cpp reads, at 4 bits a weight and 8 for the embeddings."""
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    describe(writer, config, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (halves.astype(np.uint32) << 16).view(np.float32)  # from bfloat16
        if "q_proj" in name or "k_proj" in name:  # llama.cpp interleaves the rotary pairs
            pairs = weights.reshape(-1, 2, head_size // 2, weights.shape[1])
            weights = pairs.swapaxes(1, 2).reshape(weights.shape)
        bits = "F32" if weights.ndim == 1 else "Q8_0" if "embed" in name else "Q4_0"
        kind = gguf.GGMLQuantizationType[bits]
        renamed = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(renamed, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def wait_until_ready(server: subprocess.Popen, port: int, log: Path) -> None:
    while server.poll() is None:
        time.sleep(0.5)
        try:
            connection = HTTPConnection(LOOPBACK, port)
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return
        except ConnectionError:
            continue
    sys.exit(f"llama-server stopped:\n{log.read_text()[-2000:]}")


@contextmanager
def serving(model: str, folder: Path) -> Iterator[str]:
    """Gives the base URL."""
    if not (program := shutil.which("llama-server")):
        sys.exit("llama-server is not on the PATH; install llama.cpp, from conda-forge for one")
    weights, log = folder / "model.gguf", folder / "server.log"
    if not weights.exists():
        files = ["config.json", "tokenizer*.json", "model.safetensors"]
        convert(Path(snapshot_download(model, allow_patterns=files)), folder / "partial.gguf")
        (folder / "partial.gguf").rename(weights)
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host {LOOPBACK} --port {port} {SERVE}".split()
    with (
        log.open("w") as sink,
        subprocess.Popen([program, "-m", weights, *options], stdout=sink, stderr=sink) as server,
    ):
        try:
            wait_until_ready(server, port, log)
            yield f"http://{LOOPBACK}:{port}/v1"
        finally:
            server.terminate()


def play(env_id: str, model: str, url: str, folder: Path) -> Evaluation:
    options = [f"--{name}={value}" for name, value in {**OPTIONS, "seeds": SEEDS}.items()]
    asking = ["--model", model, "--base-url", url, "--keep-answers", *PLAY.split()]
    command = [sys.executable, "-m", "acworld_env", "llm", env_id, *options, *asking, "--json"]
    printed = subprocess.check_output([*command, "--out", folder / env_id])
    return Evaluation(json.loads(printed)["rows"], ("score", "success"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", default=IDS)
    parser.add_argument("--model", default=MODEL, help="one of the SmolLM2 family")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="a run resumes from it")
    given = parser.parse_args()
    folder = given.out / given.model.rpartition("/")[2]
    folder.mkdir(parents=True, exist_ok=True)
    with serving(given.model, folder) as url:
        played = Evaluation.joined([play(name, given.model, url, folder) for name in given.ids])
    players = {given.model: played}
    for policy in (*TASK_POLICIES, "random", "idle"):
        parts = [acw.evaluate(name, policy, range(SEEDS), **OPTIONS) for name in given.ids]
        players[policy] = Evaluation.joined(parts)
    rows = [
        [
            name,
            *(interval(result.summary()[measure]) for measure in ("score", "success")),
            interval(played.compare(result)["score"]),
        ]
        for name, result in players.items()
    ]
    print_table(f"{len(played.rows)} tasks", ["", "score", "success", "the model's lead"], rows)


if __name__ == "__main__":
    main()
