import asyncio
import importlib
import sys

import pytest
from langchain_classic.retrievers import ContextualCompressionRetriever
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore

from sentprune import SentpruneError, SentpruneWarning
from sentprune.integrations.langchain import SentpruneCompressor


@pytest.fixture
def documents(retrieved):
    return [
        Document(text, id=f"d{page}", metadata={"page": page, "tags": ["town"]})
        for page, text in enumerate(retrieved)
    ]


def test_in_a_retriever_chain_the_query_decides_and_metadata_stays(documents, overlap):
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=8))
    retriever = ContextualCompressionRetriever(
        base_retriever=store.as_retriever(search_kwargs={"k": 3}),
        base_compressor=SentpruneCompressor(total_words=9, ranker=overlap),
    )
    chain = retriever | (lambda found: [(d.id, d.metadata, d.page_content) for d in found])
    assert chain.invoke("When was the mill closed?") == [
        ("d1", {"page": 1, "tags": ["town"]}, "The mill closed in 1987 after a long strike.")
    ]
    first, *_ = asyncio.run(retriever.ainvoke("Which library holds rare maps?"))
    assert (first.id, first.page_content) == ("d2", "Its library holds many rare maps.")


def test_documents_share_the_total_keep_their_order_and_are_not_changed(documents):
    before = [document.model_copy(deep=True) for document in documents]
    compressor = SentpruneCompressor(total_words=30, use_query=False)
    found = compressor.compress_documents(documents, "anything")
    assert 25 <= sum(len(document.page_content.split()) for document in found) <= 30
    assert [document.id for document in found] == ["d0", "d1", "d2"]
    found[0].metadata["page"] = 99
    assert documents == before
    assert compressor.compress_documents([], "anything") == []


def test_a_missed_total_is_said_once():
    code = [Document("SELECT name FROM mills;"), Document("SELECT year FROM mills;")]
    with pytest.warns(SentpruneWarning) as caught:
        found = SentpruneCompressor(total_words=3, use_query=False).compress_documents(code, "?")
    assert found == code
    assert sum("over the total" in str(each.message) for each in caught) == 1


def test_bad_settings_are_refused_when_it_is_made():
    with pytest.raises(SentpruneError, match="exclude each other"):
        SentpruneCompressor(ratio=0.5, total_words=9)
    with pytest.raises(ValueError, match="total_word"):
        SentpruneCompressor(total_word=9)


def test_without_langchain_the_import_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_core", None)
    monkeypatch.delitem(sys.modules, "sentprune.integrations.langchain")
    with pytest.raises(SentpruneError, match=r"\.\[langchain\]"):
        importlib.import_module("sentprune.integrations.langchain")
