from paratypes.runtime.model_directory import MANIFEST_FILE, locate_model, split_revision


def test_locate_model_resolves_revision_from_hub_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    revision = "a" * 40
    (snapshot := tmp_path / "models--org--model" / "snapshots" / revision).mkdir(parents=True)
    (snapshot / MANIFEST_FILE).write_text("{}")
    assert locate_model(f"org/model@{revision}", "detector") == snapshot


def test_split_revision_keeps_directory_name(tmp_path):
    (directory := tmp_path / "model@2").mkdir()
    assert split_revision(str(directory)) == (str(directory), None)
