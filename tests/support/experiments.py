"""Synthetic corpora, tiny models and output readers for the experiment tests."""

import csv
import json
from itertools import product

import torch
import transformers

from support.etpc import build_etpc_row
from support.training import build_stack_options

_SUBJECTS = ("Ana", "Bo", "Cy", "Di", "Ed")
_OBJECTS = ("pens", "cars", "hats", "red maps")
_TYPE_ID_BY_VERB = {"purchase": 5, "SELL": 30}  # the casing makes them easy for a tiny encoder
ETPC_ROWS = [
    build_etpc_row(
        f"{subject} will buy {noun}.",
        f"{subject} will {verb} {noun}.",
        {"buy": type_id, verb.lower(): type_id},
        pair_id=index,
        paraphrase=verb == "purchase",
    )
    for index, (subject, noun, (verb, type_id)) in enumerate(
        product(_SUBJECTS, _OBJECTS, _TYPE_ID_BY_VERB.items())
    )
]
ENCODER_ARCHITECTURES = ("Bert", "Roberta", "Ernie", "Deberta")
SEQ2SEQ_ARCHITECTURES = ("Bart", "Pegasus")
_BORROWED_TOKENIZERS = {"Ernie": "Bert", "Bart": "Roberta"}


def write_corpora(data_directory, train_rows, dev_rows, untyped_corpora):
    """Write the ETPC rows to `etpc/`, and without their labels to each of `untyped_corpora`."""
    for split_name, etpc_rows in {"train": train_rows, "dev": dev_rows}.items():
        untyped_rows = [
            {key: row[key] for key in ("text1", "text2", "paraphrase")} for row in etpc_rows
        ]
        rows_by_corpus = {"etpc": etpc_rows} | dict.fromkeys(untyped_corpora, untyped_rows)
        for corpus, rows in rows_by_corpus.items():
            path = data_directory / corpus / f"{split_name}.jsonl"
            path.parent.mkdir(exist_ok=True)
            path.write_text("\n".join(map(json.dumps, rows)))
    return data_directory


def run_reproduce_command(cli, name, overrides, config_directory, data_directory, output_directory):
    """Run `paratypes reproduce` with the TOML text `overrides` as its config file."""
    (config_path := config_directory / "config.toml").write_text(overrides)
    options = "--config", config_path, "--data", data_directory, "-o", output_directory
    return cli("reproduce", name, *options)


def read_table(output_directory, name):
    """Return the rows of `name.csv`, and assert that its Markdown version exists."""
    assert (output_directory / f"{name}.md").read_text("utf-8").startswith("|")
    with (output_directory / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def save_tiny_model(architecture, model_directory):
    """Save a randomly initialized model and its tokenizer. Return the path as a string."""
    tokenizer = _create_tokenizer(_BORROWED_TOKENIZERS.get(architecture, architecture))
    options = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    if architecture in ENCODER_ARCHITECTURES:
        class_name = f"{architecture}Model"
        options |= {"hidden_size": 32, "intermediate_size": 32}
        options |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    else:
        class_name = f"{architecture}ForConditionalGeneration"
        eos_id = tokenizer.eos_token_id
        start_id = eos_id if architecture == "Bart" else tokenizer.pad_token_id
        options |= build_stack_options(layers=1, attention_heads=2, ffn_dim=32)
        options |= {"d_model": 32, "dropout": 0.0, "init_std": 0.2}
        options |= {"eos_token_id": eos_id, "forced_eos_token_id": eos_id}
        options |= {"decoder_start_token_id": start_id}
    if architecture == "Deberta":
        options |= {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]}
    torch.manual_seed(0)
    config = getattr(transformers, f"{architecture}Config")(**options)
    getattr(transformers, class_name)(config).save_pretrained(model_directory)
    tokenizer.save_pretrained(model_directory)
    return str(model_directory)


def _create_tokenizer(architecture):
    texts = [row[key] for row in ETPC_ROWS for key in ("text1", "text2")] + ["<type-529>"]
    if architecture == "Pegasus":  # this tokenizer needs an initial vocabulary
        words = {f"▁{word.rstrip('.')}" for text in texts for word in text.split()}
        subwords = [(subword, -1.0) for subword in sorted({*words, *"".join(texts), "▁"})]
        special_tokens = [(token, 0.0) for token in ("<pad>", "</s>", "<unk>")]
        return transformers.PegasusTokenizer(special_tokens + subwords)
    empty_tokenizer = getattr(transformers, f"{architecture}Tokenizer")()
    return empty_tokenizer.train_new_from_iterator(texts, 340, show_progress=False)
