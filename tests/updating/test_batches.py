from collections import Counter
from dataclasses import replace

from tests.scripted import ScriptedReader, facts_of, record, run_night


class TwoInALine(ScriptedReader):
    """Each line also answers a second question, so two topics share its anchors."""

    def __init__(self):
        super().__init__()
        self.judged = Counter()

    def extract(self, passages):
        for reading in super().extract(passages):
            twins = [replace(d, says=replace(d.says, gist=f"second {d.says.gist}")) for d in reading.drafts]
            yield replace(reading, drafts=(*reading.drafts, *twins))

    def judge(self, topics):
        self.judged.update(topic[0].says.gist for topic in topics)
        return super().judge(topics)


def test_a_topic_is_judged_once_though_a_later_batch_shares_its_lines(home, monkeypatch):
    monkeypatch.setattr("nightwiki.updating.settling.KEYS_AT_ONCE", 1)
    records = [record("m1", "Kiln / budget is $900"), record("m2", "Kiln / budget is now $950", 30)]
    reader = run_night(home, records, reader=TwoInALine())
    assert reader.judged == {"Kiln budget": 1, "second Kiln budget": 1}
    assert [fact.value for fact in facts_of(home)] == ["$950", "$950"]
