import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He died in [Leeds].", ("Leeds", "GB", "England")),
        ("He died in [Paris].", ("Paris", "FR", None)),
        ("He died in [Paris], Texas.", ("Paris", "US", "Texas")),
        ("He died in [Portland], Maine.", ("Portland", "US", "Maine")),
        ("He died in [Salem], Mass., in his sleep.", ("Salem", "US", "Massachusetts")),
        ("PARIS, Texas (AP) — A man died in [Paris] overnight.", ("Paris", "US", "Texas")),
        ("LEEDS (Wire) — A man died [here] overnight.", ("Leeds", "GB", "England")),
        ("Police in Alabama said he died in [Birmingham].", ("Birmingham", "US", "Alabama")),
        ("Police in England said he died in [Birmingham].", ("Birmingham", "GB", "England")),
        ("Lebanon mourned a man who died in [Tripoli], north of Beirut.", ("Tripoli", "LB", None)),
        ("Police in Atlanta said he died in [Georgia].", ("Georgia", "US", "Georgia")),
        ("Police in Tbilisi said he died in [Georgia].", ("Georgia", "GE", None)),
        ("He died in [Washington].", ("Washington", "US", "District of Columbia")),
        ("He died in [Washington] state.", ("Washington", "US", "Washington")),
        ("He toured [Indiana], Pennsylvania and Ohio.", ("Indiana", "US", "Indiana")),
        ("He died in New [Mexico].", ("New Mexico", "US", "New Mexico")),
        ("He died in the [U.S.] last year.", ("United States", "US", None)),
        ("He died in [Sao Paulo].", ("São Paulo", "BR", None)),
        ("He died at a [school] in northern Nigeria.", ("Nigeria", "NG", None)),
        ("He spoke at the [White House].", ("Washington", "US", "District of Columbia")),
        ("He died at the Denmark [embassy].", None),
        ("He died in [Zarvanto].", None),
        ("He died in [Springfield].", None),
        ("He died at [home].", None),
    ],
)
def test_the_article_chooses_among_namesakes(resolved, text, expected):
    place = resolved(text, "Place").place
    assert (place and (place.name, place.country, place.region)) == expected


def test_a_place_has_coordinates(resolved):
    place = resolved("He died in [Nairobi].", "Place").place
    assert (place.latitude, place.longitude) == pytest.approx((-1.29, 36.82), abs=0.05)
