"""Converts a folder of safetensors weights to GGUF, for repositories that publish none.

conda-forge's llama.cpp ships no converter. This one knows two families, and refuses the rest, as a wrong guess would
give a model that loads and talks nonsense: Llama with SmolLM's tokenizer, and uncased BERT.
"""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np

Settings = dict[str, Any]
Tensor = Any  # a numpy array of 32-bit floats

NUMBER_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class UnsupportedError(ValueError):
    """The model is of a kind that this converter does not know."""


def read_json(path: Path) -> Settings:
    settings: Settings = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return settings


def tensors_in(folder: Path) -> Iterator[tuple[str, Tensor]]:
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            (header_size,) = struct.unpack("<Q", file.read(8))
            for name, entry in json.loads(file.read(header_size)).items():
                if name == "__metadata__" or entry["dtype"] not in NUMBER_TYPES:
                    continue
                start, end = entry["data_offsets"]
                file.seek(8 + header_size + start)
                numbers = np.frombuffer(file.read(end - start), NUMBER_TYPES[entry["dtype"]])
                if entry["dtype"] == "BF16":  # the upper half of a 32-bit float
                    numbers = (numbers.astype("<u4") << 16).view("<f4")
                yield name, numbers.astype("<f4").reshape(entry["shape"])


def architecture_of(folder: Path) -> str:
    """Needs only the repository's JSON files, so that it can refuse before the weights are fetched."""
    config, tokenizer = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config.get("model_type") == "llama" and splitters == ["Digits", "ByteLevel"] and not config.get("rope_scaling"):
        return "llama"
    if config.get("model_type") == "bert" and (tokenizer.get("normalizer") or {}).get("lowercase"):
        return "bert"
    raise UnsupportedError("only SmolLM and uncased BERT models can be converted; name a repository of GGUF files")


def add_vocabulary(writer: Any, tokenizer: Settings, size: int, word_pieces: bool) -> None:
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(texts, gguf.TokenType.NORMAL)
    if word_pieces:  # llama.cpp marks where a word starts, and BERT where it goes on
        texts = {number: text[2:] if text.startswith("##") else "\u2581" + text for number, text in texts.items()}
    for added in tokenizer["added_tokens"]:
        texts[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_token_list([texts.get(number, f"[PAD{number}]") for number in range(size)])
    writer.add_token_types([kinds.get(number, gguf.TokenType.UNUSED) for number in range(size)])


def describe_llama(writer: Any, folder: Path, config: Settings, tokenizer: Settings) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if template := read_json(folder / "tokenizer_config.json").get("chat_template"):
        writer.add_chat_template(template)


def describe_bert(writer: Any, folder: Path, config: Settings, tokenizer: Settings) -> None:
    by_first_token = read_json(folder / "1_Pooling/config.json").get("pooling_mode_cls_token")
    writer.add_pooling_type(gguf.PoolingType.CLS if by_first_token else gguf.PoolingType.MEAN)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    numbers = tokenizer["model"]["vocab"]
    writer.add_bos_token_id(numbers["[CLS]"])
    writer.add_sep_token_id(numbers["[SEP]"])
    writer.add_unk_token_id(numbers["[UNK]"])
    writer.add_pad_token_id(numbers["[PAD]"])


def interleaved(weights: Tensor, heads: int) -> Tensor:
    """Transformers rotates the two halves of each head together, and llama.cpp neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer: Any, folder: Path, config: Settings, architecture: str) -> None:
    family = gguf.MODEL_ARCH.LLAMA if architecture == "llama" else gguf.MODEL_ARCH.BERT
    names = gguf.get_tensor_name_map(family, config["num_hidden_layers"])
    for stored_name, tensor in tensors_in(folder):
        name = stored_name.removeprefix("bert.")
        if name.startswith(("pooler.", "cls.")):  # heads that an embedding does not pass through
            continue
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if target is None:
            raise UnsupportedError(f"its tensor {name} has no place in GGUF")
        if name.endswith("q_proj.weight"):
            tensor = interleaved(tensor, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            tensor = interleaved(tensor, config["num_key_value_heads"])
        writer.add_tensor(target, tensor)


def convert(folder: Path, target: Path) -> None:
    """Writes 32-bit weights, which llama-quantize can then shrink."""
    architecture = architecture_of(folder)
    config, tokenizer = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    writer = gguf.GGUFWriter(target, architecture, use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    (describe_llama if architecture == "llama" else describe_bert)(writer, folder, config, tokenizer)
    add_vocabulary(writer, tokenizer, config["vocab_size"], word_pieces=architecture == "bert")
    add_tensors(writer, folder, config, architecture)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
