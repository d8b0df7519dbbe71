def explore() -> None:
    raise NotImplementedError
