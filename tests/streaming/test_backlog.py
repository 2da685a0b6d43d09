from hopperd.daemon.stages.backlog import DOCUMENT_OVERHEAD_WORDS, Backlog
from hypothesis import given
from hypothesis import strategies as st


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2), st.integers(0, 5))))
def test_the_backlog_is_the_words_past_the_voters_reports_whichever_comes_first(steps):
    backlog, sent, reported = Backlog(), [[], [], []], [0, 0, 0]
    for is_report, partition, number in steps:
        if is_report:
            reported[partition] += number
            backlog.finish(partition, reported[partition])
        else:
            backlog.add(partition, len(sent[partition]), number)
            sent[partition].append(number + DOCUMENT_OVERHEAD_WORDS)
        assert backlog.words == sum(sum(words[done:]) for words, done in zip(sent, reported, strict=True))
