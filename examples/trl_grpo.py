"""SmolLM2-135M-Instruct imitates the reference on one short task, and then trains by GRPO.

It is sized for one CPU core. `make grpo` runs it; to run some stages alone, name them.
"""

import argparse
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, LlamaForCausalLM, set_seed
from transformers.trainer_utils import get_last_checkpoint
from trl import GRPOTrainer, SFTConfig, SFTTrainer

from acworld_env.integrations.trl import grpo_arguments, sft_dataset

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ID, OPTIONS = "task-governance", {"capability": "merchant_anti_collusion", "difficulty": 1}
CHATS, GROUP, TEST_TASKS, TRAINED_LAYERS = 32, 4, 8, 10
ON_A_CPU = {"use_cpu": True, "bf16": False, "gradient_checkpointing": False, "report_to": "none"}

# SmolLM2's own template has no tools. This one lists only their names, to keep prompts short.
CHAT_TEMPLATE = """\
{% for message in messages %}
{% if message.role == "assistant" %}
<|im_start|>assistant
{% generation %}
{{ message.content }}{% for call in message.tool_calls or [] %}
<call>{{ {"name": call.function.name, "arguments": call.function.arguments} | tojson }}</call>
{%- endfor %}<|im_end|>
{% endgeneration %}
{% else %}
<|im_start|>{{ "system" if message.role == "system" else "user" }}
{{ message.content }}{% if loop.first and tools %}

Tools: {{ tools | map(attribute="function.name") | join(", ") }}{% endif %}<|im_end|>
{% endif %}
{% endfor %}
{% if add_generation_prompt %}
<|im_start|>assistant
{% endif %}
"""
RESPONSE_TEMPLATE = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "tool_calls": {
            "open": "<call>",
            "close": "</call>",
            "repeats": True,
            "content": "json",
            "transform": {"type": "function", "function": "{content}"},
        },
        "content": {"close": "<|im_end|>", "content": "text"},
    },
}


class Remembering(LlamaForCausalLM):
    """Without vLLM, TRL has a model read its whole chat again at each turn. This one recalls it."""

    chats = ()
    """The tokens of the latest call's chats, each with its attention's keys and values."""

    def generate(self, input_ids, attention_mask, generation_config):
        chats, answers = [], []
        for padded, mask in zip(input_ids, attention_mask, strict=True):
            prompt = padded[mask.bool()]
            # A first turn continues no chat, so nothing is recalled from before an update.
            read = [chat for chat in self.chats if torch.equal(chat[0], prompt[: len(chat[0])])]
            cache = deepcopy(read[0][1]) if read else None
            made = super().generate(
                prompt[None],
                attention_mask=torch.ones_like(prompt)[None],
                generation_config=generation_config,
                past_key_values=cache,
                return_dict_in_generate=True,
            )
            chats.append((made.sequences[0, :-1], made.past_key_values))
            answers.append(made.sequences[0, len(prompt) :])
        self.chats = chats
        padding = generation_config.pad_token_id
        return torch.cat([input_ids, pad_sequence(answers, True, padding)], dim=1)


def load(source):
    """Only the last layers learn, which saves most of the backward pass."""
    set_seed(0)
    model = Remembering.from_pretrained(source, dtype=torch.float32)
    model.requires_grad_(False).model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.chat_template, tokenizer.response_template = CHAT_TEMPLATE, RESPONSE_TEMPLATE
    return {"model": model, "processing_class": tokenizer}


def grpo_trainer(source, out, steps=1):
    config = {
        "output_dir": out / "checkpoints",
        "num_generations": GROUP,
        "num_generations_eval": 1,
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": GROUP,
        "per_device_eval_batch_size": GROUP,
        "max_tool_calling_iterations": 6,  # a read and an answer for each of three proposals
        "generation_kwargs": {"max_new_tokens": 40},  # for one turn
        "temperature": 0.7,
        "learning_rate": 2e-5,
        "lr_scheduler_type": "constant",
        "max_steps": steps,
        "logging_steps": 1,
        "save_total_limit": 1,
    }
    arguments = grpo_arguments(ID, train=256, test=TEST_TASKS, config=config | ON_A_CPU, **OPTIONS)
    return GRPOTrainer(**load(source), **arguments)


def imitate(out):
    chats, options = out / "chats.jsonl", [f"--{key}={value}" for key, value in OPTIONS.items()]
    command = ["transcripts", ID, *options, f"--seeds={CHATS}", f"--out={chats}"]
    subprocess.run([sys.executable, "-m", "acworld_env", *command], check=True)
    config = SFTConfig(
        output_dir=out / "imitated",
        assistant_only_loss=True,
        max_length=None,
        per_device_train_batch_size=1,
        num_train_epochs=1,
        learning_rate=1e-3,
        warmup_steps=2,
        logging_steps=4,
        save_strategy="no",
        **ON_A_CPU,
    )
    trainer = SFTTrainer(**load(MODEL), args=config, train_dataset=sft_dataset(chats))
    trainer.train()
    trainer.save_model()


def train(out, steps):
    trainer = grpo_trainer(out / "imitated", out, steps)
    before = torch.nn.utils.parameters_to_vector(trainer.model.parameters()).detach()
    trainer.train(resume_from_checkpoint=get_last_checkpoint(trainer.args.output_dir))
    trainer.save_model(out / "trained")
    for logged in (each for each in trainer.state.log_history if "reward" in each):
        reward = f"reward {logged['reward']:.3f}, deviation in the group {logged['reward_std']:.3f}"
        print(f"step {logged['step']}: {reward}, {logged['tools/call_frequency']:.1f} calls each")
    change = torch.nn.utils.parameters_to_vector(trainer.model.parameters()).detach() - before
    print(f"{change.count_nonzero():,} weights changed, by at most {change.abs().max():.1e}")


def score(name, out):
    figures = grpo_trainer(MODEL if name == "base" else out / name, out).evaluate()
    calls = figures["eval_tools/call_frequency"]
    print(
        f"{name}: score {figures['eval_score']:.3f} on {TEST_TASKS} test tasks, {calls} calls each"
    )


if __name__ == "__main__":
    every_stage = ["score-base", "imitate", "score-imitated", "train", "score-trained"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=every_stage, help=", ".join(every_stage))
    parser.add_argument("--steps", type=int, default=3, help="of GRPO, which resumes")
    parser.add_argument("--out", type=Path, default=Path("runs/grpo"))
    given = parser.parse_args()
    if unknown := set(given.stages) - set(every_stage):
        parser.error(f"no stage {unknown.pop()!r}; choose from {', '.join(every_stage)}")
    given.out.mkdir(parents=True, exist_ok=True)
    for stage in given.stages:
        if stage == "imitate":
            imitate(given.out)
        elif stage == "train":
            train(given.out, given.steps)
        else:
            score(stage.removeprefix("score-"), given.out)
