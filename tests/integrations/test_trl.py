"""GRPOTrainer itself trains a tiny model that speaks a script. `make integrations` runs this."""

import json
import re
from copy import copy

import pytest
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.cli.main import app
from tests.integrations.stand_in import CASES, EPISODES, Script

pytestmark = pytest.mark.long

END, PAD = "<|im_end|>", "<|pad|>"
ON_THE_CPU = {"use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no"}


def tokenizer_for(texts):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast
    from trl.chat_template_utils import qwen2_5_chat_template

    pieces = ByteLevelBPETokenizer()
    special = [PAD, "<|im_start|>", END]
    pieces.train_from_iterator(texts, 1500, show_progress=False, special_tokens=special)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, eos_token=END, pad_token=PAD, padding_side="left"
    )
    tokenizer.chat_template = qwen2_5_chat_template
    return tokenizer


def scripted_model(script, tokenizer):
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    def say(prompt):
        system = prompt.partition("system\n")[2].partition("\n\n# Tools")[0]
        replies = re.findall(r"<tool_response>\n(.*?)\n</tool_response>", prompt, re.DOTALL)
        if not (call := script.answer(system, replies)):
            return f"Done.{END}"
        written = json.dumps({"name": call[0], "arguments": call[1]})
        return f"<tool_call>\n{written}\n</tool_call>{END}"

    class Scripted(LlamaForCausalLM):
        def generate(self, input_ids, **_):
            answers = [*map(say, tokenizer.batch_decode(input_ids))]
            padded = tokenizer(answers, padding=True, padding_side="right", return_tensors="pt")
            return torch.cat([input_ids, padded.input_ids], dim=1)

    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_hidden_layers": 0}
    sizes |= {"num_attention_heads": 1, "max_position_embeddings": 1 << 20}
    return Scripted(LlamaConfig(vocab_size=len(tokenizer), **sizes))


@pytest.mark.parametrize("env_id", CASES)
def test_scores_are_those_of_make_text_in_every_rollout(env_id, tmp_path):
    from trl import GRPOTrainer

    from acworld_env.integrations.trl import grpo_arguments

    options, splits = CASES[env_id], {"train": EPISODES, "test": EPISODES}
    scripts = {split: Script(env_id, options, split) for split in splits}
    speaking, checked = copy(scripts["train"]), []
    speaking.answers = speaking.answers | scripts["test"].answers
    tokenizer = tokenizer_for({text for heard in speaking.answers for text in heard})

    def check(environments, seed, split, **_):
        for each, *row in zip(environments, split, seed, strict=True):
            rollout, agent = each.rollout, each.agent
            figures = rollout.measures(agent)["score"], rollout.rewards(agent)
            scripts[row[0]].check(row[1], agent, *figures, rollout.details(agent))
            checked.append(tuple(row))
        return [0.0] * len(environments)

    batches = {f"per_device_{part}_batch_size": 2 for part in ("train", "eval")}
    config = {"output_dir": tmp_path, "num_generations": 2, "num_train_epochs": 1, **batches}
    arguments = grpo_arguments(env_id, config=config | ON_THE_CPU, **splits, **options)
    arguments["reward_funcs"].append(check)
    model = scripted_model(speaking, tokenizer)
    trainer = GRPOTrainer(model, processing_class=tokenizer, **arguments)
    trainer.train()
    trainer.evaluate()
    assert sorted(checked) == sorted([(it, seed) for it in splits for seed in range(EPISODES)] * 2)
    logged, expected = trainer.state.log_history[-1], scripts["test"].expected.values()
    scores, returns = [it["result"].score for it in expected], [it["return"] for it in expected]
    assert logged["eval_score"] == pytest.approx(sum(scores) / EPISODES, abs=1e-6)
    assert logged["eval_reward"] == pytest.approx(sum(returns) / EPISODES, abs=1e-6)
    assert "eval_rewards/evidence/mean" in logged
    assert logged["eval_tools/failure_frequency"] == logged["eval_unfinished"] == 0


@pytest.mark.parametrize("env_id", acw.ids())
def test_trl_shows_every_tool_with_its_arguments(env_id, tmp_path):
    from transformers.utils import get_json_schema

    from acworld_env.integrations.trl import grpo_arguments

    config = {"output_dir": tmp_path, **ON_THE_CPU}
    arguments = grpo_arguments(env_id, train=1, test=4, config=config)
    text = acw.make_text(env_id, split="test")
    for row in arguments["eval_dataset"]:
        agent = next(iter(text.reset(row["seed"])))
        environment = arguments["environment_factory"][row["environment"]]()
        for ours in (tool["function"] for tool in text.tools(agent)):
            theirs = get_json_schema(getattr(environment, ours["name"]))["function"]
            assert theirs["description"] == ours["description"]
            ours, theirs = ours["parameters"], theirs["parameters"]
            assert set(theirs.get("required", ())) == set(ours.get("required", ()))
            for name, field in ours["properties"].items():
                shown = theirs["properties"][name]
                assert (shown["type"], shown.get("enum")) == (field["type"], field.get("enum"))
                assert field.get("description", "").replace("\n", " ") in shown["description"]
                assert all(
                    key in shown["description"]
                    for key in field.get("items", {}).get("properties", ())
                )


def test_imitation_sees_the_prompt_that_grpo_will_give(tmp_path):
    from acworld_env.integrations.trl import grpo_arguments, sft_dataset

    path, config = tmp_path / "chats.jsonl", {"output_dir": tmp_path, **ON_THE_CPU}
    CliRunner().invoke(app, ["transcripts", "task-all", "--seeds", "4", "--out", str(path)])
    arguments, tokenizer = (
        grpo_arguments("task-all", train=4, test=1, config=config),
        tokenizer_for(["a"]),
    )
    for chat, row in zip(sft_dataset(path), arguments["train_dataset"], strict=True):
        kind = arguments["environment_factory"][row["environment"]]
        tools = [getattr(kind(), name) for name in dir(kind) if name[0] != "_" and name != "reset"]
        prompt = tokenizer.apply_chat_template(row["prompt"], tools=tools, tokenize=False)
        tools = json.loads(chat["tools"])
        whole = tokenizer.apply_chat_template(chat["messages"], tools=tools, tokenize=False)
        assert whole.startswith(prompt)
        assert '"arguments": {"target": "' in whole and "null" not in whole
    path.write_text('{"messages": 3}\n')
    with pytest.raises(ValueError, match="line 1 of"):
        sft_dataset(path)
