"""A real small model plays one task through a real local server, in JSON mode.

Run it by `make small-model`, with llama.cpp's `llama-server` on the PATH. It downloads 270 MB.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK = ["task-discovery", "--capability", "basic_feasible_discovery", "--difficulty", "1"]
PLAY = "--mode json --seeds 1 --temperature 0 --json-calls 1 --max-turns 12 --max-tokens 200"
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
    """To the one format that llama.cpp reads, at 8 bits a weight."""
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
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim > 1 else "F32"]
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


def play(program: str, folder: Path, options: list[str]) -> int:
    weights, log = folder / "model.gguf", folder / "server.log"
    files = ["config.json", "tokenizer*.json", "model.safetensors"]
    convert(Path(snapshot_download(MODEL, allow_patterns=files)), weights)
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    serving = f"--host {LOOPBACK} --port {port} --offline --no-ui -c 8192 -t 1 -np 1".split()
    asking = ["--model", MODEL, "--base-url", f"http://{LOOPBACK}:{port}/v1", *PLAY.split()]
    command = [sys.executable, "-m", "acworld_env", "llm", *TASK, *asking, "--out", folder / "run"]
    with (
        log.open("w") as sink,
        subprocess.Popen([program, "-m", weights, *serving], stdout=sink, stderr=sink) as server,
    ):
        try:
            wait_until_ready(server, port, log)
            return subprocess.run([*command, *options], check=False).returncode
        finally:
            server.terminate()


def main() -> None:
    """Further arguments go to `acworld llm`: `--out DIR` keeps the episode."""
    if not (program := shutil.which("llama-server")):
        sys.exit("llama-server is not on the PATH; install llama.cpp, from conda-forge for one")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(play(program, Path(folder), sys.argv[1:]))


if __name__ == "__main__":
    main()
