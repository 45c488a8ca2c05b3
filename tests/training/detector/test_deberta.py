import pytest
import torch
from support.training import VOCABULARY_SIZE, create_tiny_encoder

from paratypes.training.detector.deberta import CompactRelativeAttention, install_compact_attention


@pytest.mark.parametrize("is_training", [False, True])
def test_compact_attention_output_equals_original_attention(is_training):
    encoder = create_tiny_encoder("deberta").eval()
    token_ids = torch.randint(VOCABULARY_SIZE, (2, 40))
    mask = torch.arange(40) < torch.tensor([[40], [25 if is_training else 40]])
    expected = encoder(token_ids, attention_mask=mask)[0]
    install_compact_attention(encoder)
    (attention,) = (m for m in encoder.modules() if isinstance(m, CompactRelativeAttention))
    attention.train(is_training)
    torch.testing.assert_close(encoder(token_ids, attention_mask=mask)[0][mask], expected[mask])
