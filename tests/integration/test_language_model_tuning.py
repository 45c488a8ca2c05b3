"""Fine-tuning and the language model experiments, on a tiny Llama and a tiny T5."""

import json

import pytest
import torch
import transformers
from support.etpc import build_etpc_row
from support.experiments import read_table, run_reproduce_command, write_corpora
from support.training import VOCABULARY_SIZE, save_with_tokenizer

from paratypes import InputError, LanguageModel
from paratypes.core.requests import TypeRequest
from paratypes.corpora.labelled import parse_labelled_row
from paratypes.llm.local_model import LocalModel
from paratypes.llm.local_network import (
    decode_tokens,
    encode_chat,
    encode_prompt,
    encode_target,
    load_network,
)
from paratypes.llm.prompts import build_detection_chat
from paratypes.llm.training_examples import build_detection_example, build_training_examples
from paratypes.training.llm import TuningConfig, tune_language_model

pytestmark = pytest.mark.slow

ETPC_ROWS = [
    build_etpc_row("They buy it.", "They get it.", [29, 5, 29, 29], pair_id=5),
    build_etpc_row("They buy it.", "They sell it.", [29, 30, 29, 29], pair_id=30, paraphrase=False),
]


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    return write_corpora(tmp_path_factory.mktemp("data"), ETPC_ROWS, ETPC_ROWS, ["qqp"])


@pytest.fixture(scope="module")
def base_model(tmp_path_factory):
    chats = build_training_examples(map(parse_labelled_row, ETPC_ROWS), "few-shot")
    texts = [message["content"] for chat in chats for message in chat]
    tokenizer = transformers.GPT2Tokenizer().train_new_from_iterator(
        texts, 700, show_progress=False
    )
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.1,
        eos_token_id=tokenizer.eos_token_id,
    )
    model_directory = tmp_path_factory.mktemp("base")
    transformers.LlamaForCausalLM(config).save_pretrained(model_directory)
    tokenizer.save_pretrained(model_directory)
    return model_directory


@pytest.fixture(scope="module")
def seq2seq_model(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    token_ids = {"pad_token_id": 1, "decoder_start_token_id": 1, "eos_token_id": 2}
    config = transformers.T5Config(
        vocab_size=VOCABULARY_SIZE, dropout_rate=0.0, **sizes, **token_ids
    )
    model = transformers.T5ForConditionalGeneration(config)
    return save_with_tokenizer(model, tmp_path_factory.mktemp("seq2seq"))


@pytest.fixture(params=["base_model", "seq2seq_model"])
def any_model(request):
    return str(request.getfixturevalue(request.param))


@pytest.fixture
def run_experiment(cli, data_directory, tmp_path):
    """A function that runs an experiment and returns its stderr and the named tables."""

    def run_command(name, overrides, *table_names):
        result = run_reproduce_command(cli, name, overrides, tmp_path, data_directory, tmp_path)
        assert result.exit_code == 0, result.stderr
        return result.stderr, *(read_table(tmp_path, table_name) for table_name in table_names)

    return run_command


def test_train_language_model_command_fits_data_and_stores_prompt_style(
    cli, any_model, data_directory, tmp_path
):
    data_path = data_directory / "etpc/train.jsonl"
    options = "--base", any_model, "--data", data_path, "-o", tmp_path, "--epochs", 100
    assert cli("train", "language-model", *options, "--learning-rate", 0.01).exit_code == 0
    result = cli("detect", "They buy it.", "They get it.", "--llm", tmp_path, "--json")
    (change,) = json.loads(result.stdout)["changes"]
    assert (change["type"], change["spans1"], change["spans2"]) == ("synonym", [[5, 8]], [[5, 8]])
    assert list(
        LanguageModel(tmp_path).rewrite_all([("They buy it.", [TypeRequest("synonym")])])
    ) == [["They get it."]]
    assert "other settings" in cli("train", "language-model", *options).stderr


def test_tune_language_model_takes_step_count_from_batching_chats(base_model, tmp_path):
    pairs = list(map(parse_labelled_row, ETPC_ROWS)) * 4
    typed, untyped = (
        [build_detection_example(p, "brief", t) for p in pairs] for t in (True, False)
    )

    def count_steps(name, chats, batching_chats=None):
        config = TuningConfig(batch_pieces=200)
        tune_language_model(
            str(base_model), chats, "brief", config, tmp_path / name, 0, batching_chats
        )
        return torch.load(tmp_path / name / "checkpoint.pt")["done"]

    assert count_steps("a", untyped) < count_steps("b", untyped, typed) == count_steps("c", typed)


def test_score_responses_equals_uncached_forward_pass(any_model):
    network, tokenizer = load_network(any_model)
    chat = build_detection_chat("few-shot", "They buy it.", "They get it.", typed=False)
    prompt = encode_prompt(tokenizer, chat)

    def compute_log_probability(response):
        if network.config.is_encoder_decoder:
            input_ids, labels = prompt, encode_target(tokenizer, response)[:-1]
        else:
            input_ids = labels = prompt + tokenizer.encode(response)
        loss = network(input_ids=torch.tensor([input_ids]), labels=torch.tensor([labels])).loss
        return -loss.item() * (len(labels) - (not network.config.is_encoder_decoder))

    responses = [f"Paraphrase: no{' it' * (index * 7 % 17)}" for index in range(18)]  # two batches
    scores = LocalModel(any_model, 8).score_responses(chat, responses)
    expected = list(map(compute_log_probability, responses))
    assert scores == pytest.approx([value - expected[0] for value in expected], abs=0.01)


@pytest.mark.parametrize("prompt", ["brief", "chain-of-thought"])
def test_detect_with_untrained_model_returns_consistent_detection(any_model, prompt):
    model = LanguageModel(any_model, prompt=prompt, max_tokens=2)
    detection = model.detect("We met on Monday.", "On Monday, we met.")
    assert [(change.spans1, change.spans2) for change in detection.changes] == [
        (((7, 16),), ((0, 10),))
    ]
    assert (
        detection.paraphrase == detection.changes[0].preserves_meaning == (detection.score >= 0.5)
    )
    assert model.counts.get("unusable reasoning") == {"chain-of-thought": 1}.get(prompt)


def test_detect_with_prompt_over_context_length_raises_input_error(base_model):
    with pytest.raises(InputError, match="the maximum is 2,040"):
        LanguageModel(base_model, max_tokens=8).detect("x y " * 2000, "z")


def test_encode_chat_treats_special_token_in_message_as_text(base_model):
    _, tokenizer = load_network(str(base_model))
    chat = [{"role": "user", "content": f"It ends {tokenizer.eos_token} not."}]
    token_ids = encode_chat(tokenizer, chat)
    assert token_ids.count(tokenizer.eos_token_id) == 1  # the BOS token, which has the same ID
    text = decode_tokens(tokenizer, token_ids)
    assert f"ends {tokenizer.eos_token} not" in text


def test_language_models_experiment_writes_tables_and_resumes(run_experiment, base_model, tmp_path):
    overrides = f"""
        models = ['{base_model}']
        prompts = ["few-shot", "brief"]
        asking = {{max_tokens = 40}}
        tuning = {{epochs = 100, learning_rate = 0.01}}"""
    table_names = "detection", "verdicts", "generation", "failures"
    log, *tables = run_experiment("language-models", overrides, *table_names)
    (_, _, untuned, tuned), verdicts, generation, failures = tables
    assert untuned["failed"] == "0"
    assert (verdicts[2]["threshold"], float(verdicts[2]["over majority"])) == ("default", 50)
    assert (float(tuned["binary"]), float(tuned["changed"]), tuned["failed"]) == (100, 100, "0")
    assert generation[0]["copied"] == "1"
    assert int(failures[0]["cut off"]) > 0
    assert (tmp_path / "scores.png").is_file()
    resumed_log, *resumed_tables = run_experiment("language-models", overrides, *table_names)
    assert resumed_tables == tables
    assert "from 1" in log
    assert "from 1" not in resumed_log


def test_scaling_experiment_writes_group_and_task_results(run_experiment, base_model, tmp_path):
    overrides = f"""
        groups = {{models = ['{base_model}'], asking = {{max_tokens = 4}}}}
        [tasks]
        models = ['{base_model}']
        corpora = ["qqp", "turl"]
        rewritten = ["qqp"]
        tuning = {{epochs = 80, learning_rate = 0.01}}"""
    _, groups, tasks = run_experiment("scaling", overrides, "groups", "tasks")
    assert [(row["among"], row["group"]) for row in groups if row["group"] != "(verdict)"] == [
        ("paraphrases", "lexicon"),
        ("non-paraphrases", "extremes"),
    ]
    accuracies = {row["prior"]: float(row["mean"]) for row in tasks if row["metric"] == "accuracy"}
    assert accuracies == {"(majority)": 50, "none": 100, "types": 100}
    rouge_conditions = {row["prior"] for row in tasks if row["metric"] == "rougeL"}
    assert rouge_conditions == {"(copy)", "none", "types"}
    assert (tmp_path / "groups.png").is_file()
    assert (tmp_path / "tasks.png").is_file()
