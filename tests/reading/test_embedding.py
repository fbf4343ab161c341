from nightwiki.reading.embedding import Embedder

TEXTS = ["The kiln is hot.", "glaze", "Who orders the clay for the spring term?", "glaze", "The wheel is slow."]


def test_a_vector_depends_neither_on_its_batch_nor_on_what_is_remembered(monkeypatch):
    monkeypatch.setattr("nightwiki.reading.embedding.REMEMBERED", 2)
    embedder = Embedder()
    alone = [embedder.embed([text])[0].tolist() for text in TEXTS]
    assert embedder.embed(TEXTS).tolist() == alone
    assert alone[0] != alone[1]
