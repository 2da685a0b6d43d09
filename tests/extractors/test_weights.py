"""The training matrix and the compiled table must give the same scores."""

import numpy as np
import pycrfsuite
import pytest
from hopperd.extractors.labels import Scheme
from hopperd.extractors.linear.chain import forward_backward
from hopperd.extractors.linear.crfsuite import fit_crfsuite
from hopperd.extractors.linear.matrix import MatrixBuilder, consecutive
from hopperd.extractors.linear.weights import Rows, Weights
from hopperd.extractors.lti1.senses import npmi
from hopperd.extractors.lti1.train import share
from hopperd.topics.errors import HopperdError
from scipy.sparse import csr_array


def describe(word):
    return {f"first={word[0]}": 1.0, "length": len(word) / 2}


def sample_rows():
    rows = Rows()
    rows.add(["a", "b", "a"], ["tide"])
    rows.add(["b", "line\nbreak"], ["tram", "ox"])
    rows.add(["c"], ["ox"])
    return rows


def test_a_saved_model_scores_as_its_matrix_does(tmp_path):
    builder = MatrixBuilder(describe)
    assert builder.add(sample_rows()) == range(3)
    assert builder.add(sample_rows()) == range(3, 6)
    matrix, features = builder.build()
    table = np.random.default_rng(0).normal(size=(len(features), 11)).astype(np.float32)
    Weights(features, table).save(tmp_path / "model.npz")
    scores = Weights.load(tmp_path / "model.npz", describe).score(sample_rows())
    assert scores == pytest.approx((matrix @ table)[3:], abs=0.02)


def test_unknown_and_dropped_features_score_nothing(tmp_path):
    Weights(["a", "b"], np.array([[2.0], [0.01]], np.float32)).save(tmp_path / "model.npz", smallest=0.05)
    assert Weights.load(tmp_path / "model.npz", describe).score(sample_rows()).tolist() == [[4], [0], [0]]


def test_a_damaged_model_gets_a_remedy(tmp_path):
    (tmp_path / "model.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(HopperdError, match=r"No usable model .* `hopperd train`"):
        Weights.load(tmp_path / "model.npz")


def test_compiled_weights_give_crfsuites_own_marginals(tmp_path):
    rng = np.random.default_rng(0)
    dense = (rng.random((60, 5)) < 0.5).astype(np.float32)
    gold = (dense @ rng.normal(size=(5, 3)) + rng.gumbel(size=(60, 3))).argmax(axis=1)
    sentences, features = consecutive([4] * 15), ["a:b", "c --> d", "e\n", "f", "g"]
    weights = fit_crfsuite(
        csr_array(dense), features, [(rows, gold[rows]) for rows in sentences], 3, "lbfgs", {}
    )

    items = [[f"column{column}" for column in np.flatnonzero(row)] for row in dense]
    trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
    for rows in sentences:
        trainer.append(items[rows.start : rows.stop], list(map(str, gold[rows])))
    trainer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))
    tagger.set(items[:4])
    expected = [[tagger.marginal(str(label), at) for label in range(3)] for at in range(4)]
    marginals = forward_backward(dense[:4] @ weights.table, weights.transitions, np.array([4]))[1]
    assert marginals == pytest.approx(np.array(expected), abs=1e-4)


def test_a_joint_label_shares_the_weights_of_its_parts():
    scheme = Scheme(["Attack", "Die"], [["Attack", "Die"]])
    joint = Weights(["kill"], np.array([[0, 0, 0, 0, 1]], np.float32))
    split = Weights(["kill"], np.array([[-1, 0, 2, 4]], np.float32))
    assert share(joint, split, scheme).table.tolist() == [[-1, 0, 2, 4, 1 + 3]]


def test_npmi_runs_from_independent_to_inseparable():
    assert npmi(together=10, first=50, second=20, total=100) == pytest.approx(0)
    assert npmi(together=20, first=20, second=20, total=100) == pytest.approx(1)
    assert npmi(together=5, first=5, second=5, total=5) == 1
