import pytest
from stock import Stock


@pytest.fixture
def stock():
    filled = Stock()
    filled.add("pear", 5)
    filled.add("fig", 2)
    return filled


def test_starts_empty():
    assert Stock().items() == []


def test_counts_what_is_not_there(stock):
    assert stock.count("plum") == 0


def test_lists_items_in_order(stock):
    assert stock.items() == ["fig", "pear"]


def test_leaves_out_what_has_run_out(stock):
    stock.take("fig", 2)
    assert stock.items() == ["pear"]


@pytest.mark.parametrize("number", [1, 2, 10, 100, 1000])
def test_adds(stock, number):
    stock.add("pear", number)
    assert stock.count("pear") == 5 + number


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_takes(stock, number):
    stock.take("pear", number)
    assert stock.count("pear") == 5 - number


@pytest.mark.parametrize("number", [0, -1, -50])
def test_refuses_to_add(stock, number):
    with pytest.raises(ValueError):
        stock.add("pear", number)


@pytest.mark.parametrize(("item", "number"), [("pear", 6), ("fig", 3), ("plum", 1)])
def test_refuses_to_take(stock, item, number):
    with pytest.raises(LookupError):
        stock.take(item, number)
