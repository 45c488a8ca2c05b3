"""Write `format1/` with paratypes 0.1.0 (commit 66fe4bb). Do not run it with a later version.

PYTHONPATH=CHECKOUT_OF_66FE4BB/src python tests/regression/write_compatibility_fixtures.py
"""

import json
import shutil
from contextlib import chdir
from itertools import count
from pathlib import Path
from unittest.mock import patch

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from typer.testing import CliRunner

from paratypes.cli.app import app

FIXTURE_DIRECTORY = Path(__file__).parent / "format1"
VOCABULARY_SIZE = 300
REMAINING_STEP_COUNT = 5
SPECIAL_TOKENS = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>"}
INPUT_FILES = {
    "corpora/marked.txt": """\
synonym || They [buy] a house. || They [purchase] a house.
order || We met [on Monday]. || [On Monday], we met.
entity! || Zoë takes [two] pills. || Zoë takes [four] pills.
diathesis || [Rain delayed us]. || [We were delayed by rain].
""",
    "corpora/edit.txt": "synonym || The soup was [scrumptious]. || The soup was [delicious].\n",
    "pairs.csv": """\
id,text1,text2
1,They buy a house.,They purchase a house.
2,We met on Monday.,"On Monday, we met."
3,Zoë takes two pills.,Zoë takes four pills.
4,Rain delayed us.,We were delayed by rain.
""",
    "detector.toml": """\
encoder = "encoder"
epochs = 400
learning_rate = 0.005

[[sources]]
path = "corpora/marked.txt"
""",
    "generator.toml": """\
sources = ["corpora/edit.txt"]
base = "base"
lessons = 3000
rank = 8
learning_rate = 0.01
batch_pieces = 600
""",
    "published/qqp.tsv": "id\tquestion1\tquestion2\tis_duplicate\n"
    "1\tHow do I boil rice?\tHow can I boil rice?\t1\n2\tWho won?\tWho lost?\t0\n",
    "published/paws.tsv": "id\tsentence1\tsentence2\tlabel\n"
    "1\tIn May , we left .\tWe left in May .\t1\n2\tAnn paid Bo .\tBo paid Ann .\t0\n",
    "published/turl.txt": "Shop shuts today\tShop closes today\t(6,6)\n"
    "Shop shuts today\tNew park opens\t(0,6)\n",
    "published/text_pairs.xml": "<xml><pair><pair_id>1</pair_id>"
    "<sent1_raw>They buy it.</sent1_raw><sent1_tokenized>They buy it .</sent1_tokenized>"
    "<sent2_raw>They purchase it.</sent2_raw><sent2_tokenized>They purchase it .</sent2_tokenized>"
    "<etpc_label>1</etpc_label><mrpc_label>1</mrpc_label></pair></xml>",
    "published/textual_paraphrases.xml": "<xml><relation><pair_id>1</pair_id><type_id>5</type_id>"
    "<s1_scope>1</s1_scope><s2_scope>1</s2_scope></relation></xml>",
}


def run_command(command, expected_exit_code=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == expected_exit_code, result.output
    return result.stdout


def save_base_model(model, output_directory):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE,
        special_tokens=list(SPECIAL_TOKENS.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([INPUT_FILES["pairs.csv"], "was delicious " * 5], trainer)
    special_tokens = {f"{name}_token": token for name, token in SPECIAL_TOKENS.items()}
    wrapper = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special_tokens)
    wrapper.save_pretrained(output_directory)
    Path(output_directory, "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")  # unindented
    model.save_pretrained(output_directory)


def write_base_models():
    torch.manual_seed(0)
    encoder_config = transformers.DebertaV2Config(
        vocab_size=VOCABULARY_SIZE,
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        relative_attention=True,
        position_biased_input=False,
        share_att_key=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        initializer_range=0.2,
    )
    save_base_model(transformers.DebertaV2Model(encoder_config), "encoder")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    base_config = transformers.BartConfig(
        vocab_size=VOCABULARY_SIZE,
        d_model=32,
        max_position_embeddings=256,
        dropout=0.0,
        init_std=0.4,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    save_base_model(transformers.BartForConditionalGeneration(base_config), "base")


def write_model_and_checkpoint(model_type):
    """Write a finished model directory, and the checkpoint of a run stopped before its end."""
    checkpoint = Path(model_type, "checkpoint.pt")
    history = []
    save = torch.save

    def save_and_record(state, path):
        save(state, path)
        history.append(path.read_bytes())

    # The clock advances past the checkpoint interval on each call, so every step is saved.
    with patch("time.monotonic", count(0, 1000).__next__), patch("torch.save", save_and_record):
        run_command(f"train {model_type} --recipe {model_type}.toml -o {model_type}")
    checkpoint.unlink()
    Path(f"{model_type}-run").mkdir()
    Path(f"{model_type}-run", checkpoint.name).write_bytes(history[-1 - REMAINING_STEP_COUNT])


def write_fixtures():
    for name, content in INPUT_FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content, "utf-8")
    write_base_models()
    write_model_and_checkpoint("detector")
    write_model_and_checkpoint("generator")
    manifest_path = Path("generator/paratypes.json")
    manifest = json.loads(manifest_path.read_bytes())
    manifest["base"]["name"] = "base"  # training stores an absolute path
    manifest_path.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")

    Path("results").mkdir()
    for suffix in ("jsonl", "json", "csv", "tsv", "xlsx", "parquet"):
        run_command(f"detect --model detector -i pairs.csv -o results/detections.{suffix}")
    run_command("evaluate generator corpora/edit.txt --write-requests results/requests.jsonl")
    run_command("generate --model generator -i results/requests.jsonl -o results/generations.jsonl")

    run_command("data etpc published -o corpora")
    Path("corpora/train.jsonl").rename("corpora/etpc.jsonl")
    for name in ("qqp.tsv", "paws.tsv", "turl.txt"):
        corpus = Path(name).stem
        run_command(f"data {corpus} published/{name} -o corpora/{corpus}.jsonl")
    shutil.rmtree("published")

    with Path("evaluations.jsonl").open("w", encoding="utf-8") as file:
        for path in sorted([*Path("corpora").iterdir(), *Path("results").glob("detections.*")]):
            report = json.loads(run_command(f"evaluate detector {path} --model detector --json"))
            print(json.dumps({"path": path.as_posix(), "counts": report["counts"]}), file=file)


if __name__ == "__main__":
    shutil.rmtree(FIXTURE_DIRECTORY, ignore_errors=True)
    FIXTURE_DIRECTORY.mkdir()
    with chdir(FIXTURE_DIRECTORY):
        write_fixtures()
