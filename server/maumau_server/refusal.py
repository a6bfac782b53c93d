class Refusal(Exception):
    """A request that is not allowed. Nothing has changed. docs/protocol.md lists the codes."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
