"""`hopperd train` on an invented ontology, with an encoder made on the spot."""

import json
import random
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.labelled import Labelled
from hopperd.extractors.ontology import RICH_ERE
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.registry import load_extractor
from hopperd.extractors.training.job import TaggerRecipe
from hopperd.extractors.training.plan import Plan, choose_ontology
from hopperd.extractors.training.run import train_bundle
from hopperd.topics.annotations import Filler, Mention
from hopperd.topics.errors import HopperdError
from rich.progress import Progress

COOKS = ["Dana", "Ivo", "Mira", "Tomas", "Odile", "Piet"]
VERBS = {"Kitchen.Bake": ("bake", "baked"), "Kitchen.Wash": ("wash", "washed"), None: ("admire", "admired")}
THINGS = ["apples", "potatoes", "pears", "carrots", "onions"]


def kitchen_corpus():
    for number, (cook, name, thing, past) in enumerate(product(COOKS, VERBS, THINGS, (False, True))):
        opening, verb = (f"{cook} " if past else f"{cook} will "), VERBS[name][past]
        text = f"{opening}{verb} the {thing}. It was a {random.Random(number).choice(['mild', 'cold'])} day."
        arguments = [
            {"role": "Cook", "span": [0, len(cook)]},
            {"role": "Food", "span": [text.index(thing), text.index(thing) + len(thing)]},
        ]
        trigger = [len(opening), len(opening) + len(verb)]
        event = {
            "trigger": trigger,
            "type": name,
            "realis": "Done" if past else "Planned",
            "arguments": arguments,
        }
        yield {"id": f"k{number}", "text": text, "events": [event] if name else []}


def write_corpus(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "kitchen.jsonl", kitchen_corpus())


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = {
        word for document in kitchen_corpus() for word in document["text"].lower().replace(".", " .").split()
    }
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer(vocab={word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(vocabulary), **size)).save_pretrained(folder)
    return str(folder)


def train(corpus, out, **plan):
    return train_bundle(Plan([corpus], out, **plan), Progress(disable=True))


def train_command(corpus, out, encoder, *options):
    command = [Path(sys.executable).with_name("hopperd"), "train", corpus, "--out", out]
    result = subprocess.run(
        [*command, "--encoder", encoder, "--threads=1", *options], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def trained(tmp_path_factory, corpus, encoder):
    out = tmp_path_factory.mktemp("trained") / "kitchen"
    return out, train_command(corpus, out, encoder, "--epochs=40")


def test_the_bundle_holds_what_the_ontology_allows_and_says_what_it_lacks(trained):
    out, result = trained
    bundle = Bundle.open(out)
    assert bundle.manifest.extractors == ["tagger", "evento", "lti1", "lti2"]
    assert bundle.ontology.roles == {"Kitchen.Bake": ["Cook", "Food"], "Kitchen.Wash": ["Cook", "Food"]}
    assert "without nomevent" in result.stderr
    assert "weighted vote" in result.stdout
    assert [path.name for path in out.parent.iterdir()] == ["kitchen"]


@pytest.mark.parametrize("name", ["tagger", "evento", "lti1", "lti2"])
def test_each_trained_extractor_learned_the_ontology(trained, name):
    pipeline = Pipeline(ExtractionSettings(models=trained[0], extractors=[name]))
    wash, bake = pipeline.extract(
        "Ivo will wash the pears. Mira admired the pears. Dana baked the onions."
    ).events
    assert (wash.type, wash.realis, bake.type, bake.realis) == (
        "Kitchen.Wash",
        "Planned",
        "Kitchen.Bake",
        "Done",
    )
    if name in ("tagger", "evento"):
        assert [(filler.role, filler.text) for filler in bake.arguments] == [
            ("Cook", "Dana"),
            ("Food", "onions"),
        ]


def test_the_exported_graphs_score_as_the_network_does_under_padding(tmp_path, encoder):
    import onnxruntime
    import torch
    from hopperd.extractors.ontology import Ontology
    from hopperd.extractors.tagger.export import export
    from hopperd.extractors.tagger.network import Network
    from hopperd.extractors.tagger.pieces import Pieces, write_pieces
    from hopperd.extractors.tagger.spec import TaggerSpec

    network = Network(
        encoder, TaggerSpec(["A", "B"], [], ["R"], ["X", "Y"]), Ontology({"A": ["R"], "B": ["R"]})
    )
    torch.nn.init.normal_(network.sentences.case.weight)
    export(network, tmp_path, int8=False)
    write_pieces(network.sentences.piece_vectors.numpy(), tmp_path)
    pieces = np.random.default_rng(0).integers(5, 20, size=(3, 11))
    lengths, triggers, types = np.array([11, 4, 7]), np.array([9, 1, 3]), np.array([0, 1, 1])
    mask = (np.arange(11) < lengths[:, None]).astype(np.int64)
    vectors = Pieces(tmp_path).vectors(pieces)
    exact = network.sentences.piece_vectors[pieces].numpy()
    assert np.abs(vectors - exact).max() < np.abs(exact).max() / 250
    scores, states = onnxruntime.InferenceSession(tmp_path / "sentences-0.onnx").run(
        None, {"vectors": vectors, "cases": pieces % 4, "mask": mask}
    )
    inputs = {"states": states, "lengths": lengths, "triggers": triggers, "types": types}
    roles, realis = onnxruntime.InferenceSession(tmp_path / "events-0.onnx").run(None, inputs)

    for row, length in enumerate(lengths):
        with torch.no_grad():
            own_scores, own_states = network.sentences(
                *(torch.tensor(x[None, row, :length]) for x in (vectors, pieces % 4, mask))
            )
            own_roles, own_realis = network.events(
                own_states, *(torch.tensor(x[None, row]) for x in (lengths, triggers, types))
            )
        assert scores[row, :length] == pytest.approx(own_scores[0].numpy(), abs=1e-3)
        assert roles[row, :length] == pytest.approx(own_roles[0].numpy(), abs=1e-3)
        assert realis[row] == pytest.approx(own_realis[0].numpy(), abs=1e-3)


def test_an_interrupted_run_resumes_at_the_epoch_it_reached(tmp_path, corpus, encoder):
    class Recording(Progress):
        stop_at = "tagger, epoch 3 of 4"

        def track(self, steps, description):
            seen.append(description)
            if description == self.stop_at:
                raise KeyboardInterrupt
            return steps

    seen, progress = [], Recording(disable=True)
    plan = Plan([corpus], tmp_path / "out", extractors=["tagger"], tagger=TaggerRecipe(encoder, 4, threads=1))
    with pytest.raises(KeyboardInterrupt):
        train_bundle(plan, progress)
    assert not plan.out.exists()
    seen, progress.stop_at = [], None
    train_bundle(plan, progress)
    assert [step for step in seen if "epoch" in step or step == "realis"] == [
        "tagger, epoch 3 of 4",
        "tagger, epoch 4 of 4",
    ]
    assert Bundle.open(plan.out).manifest.extractors == ["tagger"]


def test_a_teacher_labels_new_sentences_and_a_second_run_keeps_its_work(
    tmp_path, corpus, encoder, monkeypatch
):
    from hopperd.extractors.tagger import distil, fit
    from hopperd.extractors.tagger import train as train_tagger
    from hopperd.extractors.tagger.targets import Target
    from hopperd.extractors.training.kept import kept

    monkeypatch.setattr(train_tagger, "TEACHER_COURSE", fit.Course("teacher", epochs=30))
    new = "Piet baked the potatoes the day."
    news = write_corpus(tmp_path / "news.jsonl", [{"text": f"Dana baked the onions. {new} {new}"}])
    recipe = TaggerRecipe(encoder, 2, distil=(news,), teacher=encoder, threads=1)
    plan = {"extractors": ["tagger"], "tagger": recipe, "work": tmp_path / "work"}
    train(corpus, tmp_path / "out", **plan)

    [work] = (tmp_path / "work").glob("tagger-*")
    assert kept(work / "sentences.msgpack", list[str], list) == [new]
    [target] = kept(work / "taught-0.msgpack", list[Target], list)
    [event] = target.events
    assert new[slice(*target.window.words[event.trigger_word])] == "baked"
    assert target.triggers.sum(axis=1) == pytest.approx(1, abs=0.01)

    shutil.rmtree(next((tmp_path / "work").glob("bundle-*/tagger")))
    monkeypatch.delattr(distil, "teach")
    assert train(corpus, tmp_path / "out", **plan)["tagger"].documents


def test_the_tagger_learns_from_extra_sentences_and_none_is_held_out(tmp_path, encoder):
    washing = [document for document in kitchen_corpus() if "wash" in document["text"]]
    others = [document for document in kitchen_corpus() if document not in washing]
    scores = train(
        write_corpus(tmp_path / "corpus.jsonl", others),
        tmp_path / "out",
        sentences=[write_corpus(tmp_path / "sentences.jsonl", washing)],
        extractors=["tagger"],
        tagger=TaggerRecipe(encoder, 30, threads=1),
    )
    assert list(scores["tagger"].by_type) == ["Kitchen.Bake"]
    [event] = Pipeline(ExtractionSettings(models=tmp_path / "out")).extract("Piet washed the pears.").events
    assert (event.type, [filler.text for filler in event.arguments]) == ("Kitchen.Wash", ["Piet", "pears"])


def test_two_networks_are_averaged_and_the_fast_profile_runs_the_first(tmp_path, corpus, encoder):
    out, text = tmp_path / "out", "Dana baked the onions."
    sentences = write_corpus(
        tmp_path / "sentences.jsonl",
        [{"id": "s", "text": "Ivo roasted it.", "events": [{"trigger": [4, 11], "type": "Kitchen.Roast"}]}],
    )
    train_command(
        corpus, out, encoder, "--extractor=tagger", "--epochs=25", "--networks=2", "--sentences", sentences
    )
    assert "Kitchen.Roast" in Bundle.open(out).ontology.types
    (out / "tagger" / "fast.json").unlink()  # or it would temper the first network
    parse = load_preprocessor(ExtractionSettings(profile="fast")).parse(text)

    def confidence(profile):
        bundle, settings = Bundle.open(out), ExtractionSettings(profile=profile, extractors=["tagger"])
        mentions = load_extractor("tagger", bundle, settings).extract(text, parse)
        [mention] = [each for each in mentions if each.trigger == (5, 10)]
        assert [filler.role for filler in mention.arguments] == ["Cook", "Food"]
        return mention.confidence

    both, first = confidence("default"), confidence("fast")
    for graph in ("sentences", "events"):
        (out / "tagger" / f"{graph}-1.onnx").replace(out / "tagger" / f"{graph}-0.onnx")
    second = confidence("fast")
    assert first != pytest.approx(second, abs=1e-4)
    assert both == pytest.approx((first + second) / 2, abs=1e-5)


def test_a_corpus_of_bare_triggers_trains(tmp_path, encoder):
    documents = [
        document
        | {"events": [{"trigger": event["trigger"], "type": event["type"]} for event in document["events"]]}
        for document in kitchen_corpus()
    ]
    train(
        write_corpus(tmp_path / "bare.jsonl", documents),
        tmp_path / "out",
        tagger=TaggerRecipe(encoder, 30, threads=1),
    )
    [event] = Pipeline(ExtractionSettings(models=tmp_path / "out")).extract("Dana baked the onions.").events
    assert (event.type, event.realis, event.arguments) == ("Kitchen.Bake", None, [])
    assert event.votes == ["tagger", "evento", "lti1", "lti2"]


def test_a_folder_of_other_files_is_never_overwritten(tmp_path, corpus):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(HopperdError, match="not a model bundle"):
        train(corpus, tmp_path)


def test_an_extractor_that_was_asked_for_is_not_silently_left_out(tmp_path, corpus):
    with pytest.raises(
        HopperdError, match=r"nomevent cannot be trained, since the ontology has no seeds.toml"
    ):
        train(corpus, tmp_path / "out", extractors=["nomevent"])


def test_labels_outside_a_stated_ontology_are_named(tmp_path, corpus):
    (tmp_path / "ontology.toml").write_text(
        'realis = ["Done", "Planned"]\n[roles]\n"Kitchen.Bake" = ["Cook"]\n'
    )
    with pytest.raises(HopperdError, match=r"Document k0 uses the role 'Food' of Kitchen.Bake"):
        train(corpus, tmp_path / "out", ontology=tmp_path)


def test_a_corpus_of_rich_ere_types_gets_its_roles_and_data_files():
    marry = Mention(trigger=(0, 3), type="Life.Marry", arguments=[Filler("Officiant", (4, 6))])
    ontology, folder = choose_ontology([Labelled(id="a", text="wed by", events=[marry])], None)
    assert (ontology.roles, folder) == ({"Life.Marry": ["Person", "Time", "Place", "Officiant"]}, RICH_ERE)
