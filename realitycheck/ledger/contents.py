"""A session's kept file text, as the mapping that the gate reads."""

from collections.abc import Iterator, Mapping

from realitycheck.ledger.store import Ledger


class KeptContents(Mapping[str, str]):
    def __init__(self, ledger: Ledger, session: str) -> None:
        self._ledger = ledger
        self._session = session

    def __getitem__(self, content: str) -> str:
        text = self._ledger.text(content)
        if text is None:
            raise KeyError(content)
        return text

    def __iter__(self) -> Iterator[str]:
        return iter(self._ledger.held(self._session))

    def __len__(self) -> int:
        return len(self._ledger.held(self._session))
