class Stock:
    def __init__(self) -> None:
        self.counts: dict[str, int] = {}

    def add(self, item: str, number: int) -> None:
        if number <= 0:
            raise ValueError("the number must be positive")
        self.counts[item] = self.count(item) + number

    def take(self, item: str, number: int) -> None:
        if number > self.count(item):
            raise LookupError(f"too few of {item}")
        self.counts[item] -= number

    def count(self, item: str) -> int:
        return self.counts.get(item, 0)

    def items(self) -> list[str]:
        return sorted(item for item, number in self.counts.items() if number)
