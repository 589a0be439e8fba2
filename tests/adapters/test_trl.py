"""A real GRPOTrainer. Its model is tiny and random, and a script picks the tokens that it writes."""

import json

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

import martlet
from martlet.adapters.trl import EPISODE_OVER, dataset, environment_factory


def call(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


@pytest.fixture(scope="module")
def environment(suite):
    with martlet.Environment(suite, max_turns=3, invalid_penalty=0.25, tool="query_metrics") as opened:
        yield opened


def byte_tokenizer():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    special = {"eos_token": "<|im_end|>", "pad_token": "<|endoftext|>", "bos_token": "<|im_start|>"}
    return PreTrainedTokenizerFast(tokenizer_object=core, chat_template=qwen2_5_chat_template, **special)


def scripted_model(tokenizer, turns):
    """`turns` holds, for each call of `generate`, what to write in each row."""

    def generate(input_ids, **_):
        written = tokenizer([text + tokenizer.eos_token for text in turns.pop(0)], padding=True, padding_side="right")
        return torch.cat([input_ids, torch.tensor(written["input_ids"])], dim=1)

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=16384, **sizes))
    model.generate = generate
    return model


def test_grpo_takes_a_step_on_martlets_rewards(environment, january_sql, tmp_path):
    submit = call("submit_sql", sql=january_sql)
    turns = [
        [call("describe_table", table="sales"), call("submit_sql", sql="SELECT 5"), "No idea.", call("run_sql", sq=1)],
        [submit, submit, submit],
        ["", "", ""],
    ]
    seen = {}

    def watch(prompts, completions, environments, **_):
        seen.update(prompt=prompts[0], completions=completions)
        seen["rewards"] = [rollout.episode.finish().reward for rollout in environments]
        return [0.0] * len(environments)

    tokenizer = byte_tokenizer()
    model = scripted_model(tokenizer, turns)
    before = model.lm_head.weight.detach().clone()
    batch = {"per_device_train_batch_size": 4, "num_generations": 4, "max_completion_length": 2000, "max_steps": 1}
    quiet = {"report_to": "none", "save_strategy": "no", "use_cpu": True, "bf16": False, "logging_steps": 1}
    trainer = GRPOTrainer(
        model,
        watch,
        GRPOConfig(str(tmp_path), learning_rate=0.01, **batch, **quiet),
        train_dataset=dataset(environment, environment.tasks[:1]),
        processing_class=tokenizer,
        environment_factory=environment_factory(environment),
    )
    trainer.train()
    assert "January 2026" in seen["prompt"][1]["content"]
    assert "sold_on" in seen["completions"][0][1]["content"]
    assert seen["completions"][1][3]["content"] == EPISODE_OVER
    assert seen["rewards"] == [1, 0, -0.75, 0.75]
    assert trainer.state.log_history[0]["rewards/Martlet/mean"] == 0.25
    assert not turns and not torch.equal(before, model.lm_head.weight)


def test_the_model_is_shown_the_programs_own_tools(environment):
    def outline(tool):
        parameters = tool["function"]["parameters"]
        properties = {name: (one.get("type"), one.get("enum")) for name, one in parameters["properties"].items()}
        return tool["function"]["description"], properties, parameters.get("required", [])

    rollout = environment_factory(environment)()
    for tool in environment.tools:
        assert outline(get_json_schema(getattr(rollout, tool["function"]["name"]))) == outline(tool)
