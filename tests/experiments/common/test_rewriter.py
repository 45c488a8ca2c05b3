from support.experiments import save_tiny_model

from paratypes.experiments.common.rewriter import Rewriter, RewriterConfig
from paratypes.experiments.common.training_config import TrainingConfig


def test_rewriter_with_start_from_retains_pretrained_output(tmp_path):
    base_model = save_tiny_model("Bart", tmp_path / "base")
    prompt, target = "Ana will buy pens.", "Bo will sell."
    config = RewriterConfig(rank=0, beams=1, output_pieces=10)

    def train_and_rewrite(run_name, training, start_from=None):
        (directory := tmp_path / run_name).mkdir()
        model = Rewriter(base_model, config, [(prompt, target)], training, 0, directory, start_from)
        return model.rewrite_texts([prompt])

    train_and_rewrite("pretrained", TrainingConfig(0.02, epochs=40))
    assert train_and_rewrite("continued", TrainingConfig(1e-9), tmp_path / "pretrained") == [target]
    assert train_and_rewrite("untrained", TrainingConfig(1e-9)) != [target]
