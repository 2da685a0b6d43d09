import pytest

ARREST = "Police arrested Dana Marwick at the depot."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{ARREST} A court charged [Marwick] with fraud.", "Dana Marwick"),
        (f"{ARREST} [She] was charged with fraud.", "Dana Marwick"),
        (f'{ARREST}\n\n"[I] was framed," Marwick said.', "Dana Marwick"),
        ("Mary Roe met Peter Lomax. [He] was charged with fraud.", "Peter Lomax"),
        ("Mary Roe met Peter Lomax. [She] was charged with fraud.", "Mary Roe"),
        ("Police arrested a former [guard], Peter Lomax, at the depot.", "Peter Lomax"),
        ("Police held a [man], identified as Peter Lomax, at the depot.", "Peter Lomax"),
        ("Mayor Mary Roe opened the bridge. Rain fell. Later the [mayor] resigned.", "Mary Roe"),
        ("Police arrested a former [guard], Emeric Stroud, at the depot.", "Emeric Stroud"),
        ("A rival bought Norvale Airways. [Norvale] was bankrupt.", "Norvale Airways"),
        ("The Harbour Safety Board (HSB) met. The [HSB] fined the firm.", "Harbour Safety Board"),
    ],
)
def test_an_argument_gets_its_fullest_name(resolved, text, expected):
    assert resolved(text, "Person").name == expected


@pytest.mark.parametrize(
    "text",
    [
        "Police held Peter Lomax and Paul Lomax. A court charged [Lomax] with fraud.",
        "President [Lomax] and his wife, Mary Lomax, flew home.",
        "Police held Mary Lomax. A court charged Mr. [Lomax] with fraud.",
        "Mary Roe opened the shop. [He] was charged with fraud.",
        "Peter Lomax sued [him].",
        "Peter Lomax saw the fire. A man ran out, and [he] was arrested.",
        'Peter Lomax saw the fire.\n\n"[He] was lying there," Lomax said.',
        "Vice President Peter Lomax spoke. Later the [president] resigned.",
        "A rival bought China Airlines. [China] objected.",
        "The White House objected. The [House] sued.",
    ],
)
def test_in_doubt_nobody_is_named(resolved, text):
    participant = resolved(text, "Person")
    assert participant.name == participant.phrase
