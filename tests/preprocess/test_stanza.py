"""The real Stanza pipeline, on models that its own trainers fit to three sentences."""

import json
import sys

import pytest
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.errors import HopperdError

# Word, lemma, part of speech, tag, head, relation, entity. A "+" joins a word to the token before it.
TREEBANK = {
    "Police arrested Ann Lee on Monday.": """
        Police police NOUN NNS 2 nsubj O
        arrested arrest VERB VBD 0 root O
        Ann Ann PROPN NNP 2 obj B-PERSON
        Lee Lee PROPN NNP 3 flat E-PERSON
        on on ADP IN 6 case O
        Monday Monday PROPN NNP 2 obl S-DATE
        . . PUNCT . 2 punct O""",
    "Rebels didn't attack Monday.": """
        Rebels rebel NOUN NNS 4 nsubj O
        did do AUX VBD 4 aux O
        +n't not PART RB 4 advmod O
        attack attack VERB VB 0 root O
        Monday Monday PROPN NNP 4 obl:tmod S-DATE
        . . PUNCT . 4 punct O""",
    "Rebels arrested police.": """
        Rebels rebel NOUN NNS 2 nsubj O
        arrested arrest VERB VBD 0 root O
        police police NOUN NNS 2 obj O
        . . PUNCT . 2 punct O""",
}
COPIES = 4


def write_training_data(folder):
    conllu, entities, labels = [], [], []
    for text, table in list(TREEBANK.items()) * COPIES:
        rows = [line.split() for line in table.strip().splitlines()]
        lines, marks, end = [f"# text = {text}"], ["0"] * len(text), 0
        for number, (word, lemma, pos, tag, head, relation, _) in enumerate(rows, 1):
            form = word.lstrip("+")
            end = text.index(form, end) + len(form)
            if number < len(rows) and rows[number][0].startswith("+"):
                lines.append("\t".join([f"{number}-{number + 1}", form + rows[number][0][1:], *"_" * 8]))
            else:
                marks[end - 1] = "2" if number == len(rows) else "3" if word != form else "1"
            lines.append("\t".join([str(number), form, lemma, pos, tag, "_", head, relation, "_", "_"]))
        conllu.append("\n".join(lines) + "\n\n")
        entities.append([{"text": row[0].lstrip("+"), "ner": row[6]} for row in rows])
        labels.append("".join(marks))
    (folder / "train.conllu").write_text("".join(conllu))
    (folder / "train.json").write_text(json.dumps(entities))
    (folder / "train.txt").write_text(" ".join(list(TREEBANK) * COPIES))
    (folder / "train.labels").write_text("0".join(labels))
    (folder / "mwt.json").write_text(json.dumps([[["didn't", ["did", "n't"]], COPIES]]))


def train_models(data, models):
    from stanza.models import lemmatizer, mwt_expander, ner_tagger, parser, tagger, tokenizer

    treebank = f"--train_file {data}/train.conllu --eval_file {data}/train.conllu --output_file {data}/out"
    small = "--no_pretrain --no_char --hidden_dim 32 --word_emb_dim 16 --num_layers 1"
    steps = "--max_steps 60 --eval_interval 60 --optim adam --lr 0.02 --dropout 0 --word_dropout 0"
    tagging = f"{treebank} {small} {steps} --no_second_optim --lang en --word_cutoff 1 --augment_nopunct 0"
    recipes = {
        "tokenize": (
            tokenizer,
            f"--txt_file {data}/train.txt --label_file {data}/train.labels --mwt_json_file {data}/mwt.json "
            f"--dev_txt_file {data}/train.txt --dev_label_file {data}/train.labels --lang en "
            "--steps 120 --eval_steps 1000 --batch_size 4 --max_seqlen 100 --hidden_dim 16 --emb_dim 16 "
            "--lr0 0.02 --dropout 0 --unit_dropout 0 --feat_dropout 0 --feat_unit_dropout 0",
        ),
        "mwt": (mwt_expander, f"{treebank} --gold_file {data}/train.conllu --lang en --dict_only"),
        "pos": (tagger, f"{tagging} --deep_biaff_hidden_dim 16 --composite_deep_biaff_hidden_dim 8"),
        "lemma": (lemmatizer, f"{treebank} --dict_only"),
        "depparse": (parser, f"{tagging} --deep_biaff_hidden_dim 16 --tag_emb_dim 16 --no_checkpoint"),
        "ner": (
            ner_tagger,
            f"--train_file {data}/train.json --eval_file {data}/train.json {small} {steps}",
        ),
    }
    for name, (trainer, options) in recipes.items():
        place = f"--shorthand en_mini --save_dir {models}/en/{name} --save_name mini.pt --seed 1 --cpu"
        trainer.main(f"{options} {place}".split())
    english = {name: {"mini": {}} for name in recipes} | {
        "packages": {"default": dict.fromkeys(recipes, "mini")}
    }
    (models / "resources.json").write_text(json.dumps({"en": english}))


@pytest.fixture(scope="module")
def preprocessor(tmp_path_factory):
    torch = pytest.importorskip("torch")
    pytest.importorskip("stanza")
    torch.set_num_threads(1)
    data, models = tmp_path_factory.mktemp("treebank"), tmp_path_factory.mktemp("stanza")
    write_training_data(data)
    train_models(data, models)
    return load_preprocessor(ExtractionSettings(parser="stanza", parser_models=models))


def test_gives_the_same_scheme_as_spacy(preprocessor, spacy_preprocessor):
    text = "Police  arrested Ann\r\nLee on Monday."
    assert preprocessor.parse(text) == spacy_preprocessor.parse(text)


def test_the_words_of_a_contraction_slice_the_original_text(preprocessor):
    text = "Rebels arrested police.\n\nRebels didn’t attack Monday."
    parse = preprocessor.parse(text)
    second = parse.sentences[1]
    slices = [text[parse.starts[token] : parse.ends[token]] for token in second]
    assert slices == ["Rebels", "did", "n’t", "attack", "Monday", "."]
    assert [parse.heads[token] for token in second] == [7, 7, 7, -1, 7, 7]
    assert parse.deps[second[4]] == "obl:unmarked"


@pytest.mark.parametrize("text", ["", " \n", "🔥 Unseen words\n\nhere, " + "x" * 300, "word " * 100])
def test_any_text_gives_a_well_formed_parse(preprocessor, assert_well_formed, text):
    assert_well_formed(text, preprocessor.parse(text))


def test_version_names_the_back_end(preprocessor):
    assert preprocessor.version.startswith("stanza-")


def test_a_folder_without_models_gets_the_remedy(tmp_path):
    pytest.importorskip("stanza")
    with pytest.raises(HopperdError, match=r"stanza\.download"):
        load_preprocessor(ExtractionSettings(parser="stanza", parser_models=tmp_path))


def test_a_missing_extra_gets_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(HopperdError, match="`stanza` extra"):
        load_preprocessor(ExtractionSettings(parser="stanza"))
