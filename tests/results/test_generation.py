from paratypes.results import Candidate, Change, Generation


def test_generation_from_dict_inverts_to_dict():
    candidate = Candidate("Hi.", 0.9, (Change("synonym", ((0, 5),), ((0, 2),), 0.8),))
    for generation in Generation("Hello.", (candidate,)), Generation("Hello.", (), "none fits"):
        assert Generation.from_dict(generation.to_dict()) == generation
