import pytest
from support.chat_server import PAIR, VALID_RESPONSE, build_completion

from paratypes import Generator, LanguageModel, ModelError, NotEnglishWarning


def test_detect_warns_on_non_english_text_like_default_detector(start_chat_server, detector):
    non_english_pair = PAIR[0], "Le chat dort sur le canapé."
    model = LanguageModel("m", endpoint=start_chat_server("Paraphrase: no").url)
    assert model.detect(*PAIR).warning is None
    with pytest.warns(NotEnglishWarning):
        warning = model.detect(*non_english_pair).warning
    with pytest.warns(NotEnglishWarning):
        assert warning == detector.detect(*non_english_pair).warning


def test_generator_returns_only_verified_language_model_rewrites(start_chat_server, detector):
    def generate_rewrites(response, text, type_spec):
        model = LanguageModel("m", endpoint=start_chat_server(response).url)
        generation = Generator(detector=detector, language_model=model).generate(text, type_spec)
        return [candidate.text for candidate in generation.candidates]

    response = (
        "Here you are:\n1. They sell a house.\n2. They purchase a house.\n3. They buy a home."
    )
    rewrites = generate_rewrites(response, "They buy a\nhouse.", "synonym=buy")
    assert rewrites == ["They purchase a\nhouse."]
    # A rule would propose "doesn't", but rules are disabled with a language model.
    assert generate_rewrites("She does not mind.", "She does not mind.", "spelling") == []


def test_generator_sends_several_types_in_one_request(start_chat_server, detector):
    server = start_chat_server("They don't purchase a house.")
    generator = Generator(detector=detector, language_model=LanguageModel("m", endpoint=server.url))
    generation = generator.generate("They do not buy a house.", ["synonym", "spelling"], n=1)
    assert generation.candidates[0].text == "They don't purchase a house."
    assert len(server.requests) == 1


@pytest.mark.parametrize("response", [build_completion(PAIR[1], "length"), build_completion("")])
def test_generator_continues_after_unusable_response(start_chat_server, detector, response):
    model = LanguageModel("m", endpoint=start_chat_server(response, PAIR[1]).url)
    generator = Generator(detector=detector, language_model=model)
    (candidate,) = generator.generate(f"We are so glad. {PAIR[0]}", "synonym", n=1).candidates
    assert "purchase" in candidate.text
    assert model.counts.keys() & {"cut off", "malformed"}


def test_resumable_predictor_repeats_request_after_outage(start_chat_server, tmp_path):
    from paratypes.corpora.pairs import LabelledPair
    from paratypes.experiments.common.experiment_run import ExperimentRun
    from paratypes.experiments.common.llm_inference import InferenceConfig, ResumablePredictor

    config = InferenceConfig(endpoint=start_chat_server(*[(503, {}, "")] * 4, VALID_RESPONSE).url)
    run = ExperimentRun(config, tmp_path, tmp_path)
    predictor = ResumablePredictor(run, "m", "m", "few-shot", config)
    pairs = [LabelledPair(*PAIR, True)]
    with pytest.raises(ModelError, match="to resume"):
        predictor.detect_pairs("task", pairs)
    assert predictor.detect_pairs("task", pairs)[0].paraphrase
    assert not predictor.failure_counts
