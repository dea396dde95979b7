//! Scenarios in Python.

use super::suite::Dialect;

const BANK: &str = r#"import enum
from dataclasses import dataclass

class Overdrawn(ValueError):
    pass

class Kind(enum.Enum):
    PLAIN = 1
    SAVINGS = 2

@dataclass(frozen=True, order=True)
class Entry:
    amount: int

class Account:
    opened = 0
    kind = Kind.PLAIN

    def __init__(self, amount):
        Account.opened += 1
        self.entries = [Entry(amount)]

    @property
    def balance(self):
        return sum(entry.amount for entry in self)

    def deposit(self, amount):
        self.entries.append(Entry(amount))
        return self

    def withdraw(self, amount):
        if amount > self.balance:
            raise Overdrawn("too much")
        self.deposit(-amount)

    def statement(self):
        print("balance", self.balance)
        print("end")

    def ask(self):
        self.deposit(int(input("How much? ")))

    def interest(self):
        return self.balance // 50

    def __iter__(self):
        yield from self.entries

    def __add__(self, other):
        return Account(self.balance + other.balance)

    def __repr__(self):
        for _ in range(10**8):
            self.entries = []

class Savings(Account):
    kind = Kind.SAVINGS

trial = Account(int(input("Start with? ")))
trial.deposit(5)
print(Savings(1).balance)
Account(3).statement()
"#;

const FEATURES: &str = r#"
case: inheritance, operators and properties
> s = Savings(5)
> isinstance(s, Account)
returns true
> (s + opened_with(6)).balance
returns 11
> s.balance = 3
throws AttributeError

case: generators, dataclasses and enums
> items = iter(opened_with(1).deposit(2))
> next(items) < next(items)
returns true
> next(items)
throws StopIteration
> [Account(0).kind, Savings(0).kind]
returns ["PLAIN", "SAVINGS"]

case: a value's own printing is not the step's business
> a = Account(1)
> a.deposit(2)
> a.balance
returns 3

case: a class of the scenario's own
> class Generous(Account):
.     def deposit(self, amount):
.         return super().deposit(2 * amount)
> Generous(0).deposit(4).balance
returns 8
"#;

scenario_suite!(Dialect {
    language: "python",
    files: &[("my bank (1).py", BANK)],
    preamble: "from bank import Account\n\ndef opened_with(amount):\n    return Account(amount)\n",
    open: "a = Account(100)",
    deposit: "a.deposit(50)",
    balance: "a.balance",
    statement: "a.statement()",
    ask: "a.ask()",
    opened: "Account.opened",
    overdraw: Some(("a.withdraw(500)", "ValueError")),
    interest: "a.interest()",
    interest_body: "return self.balance // 50",
    wrong: "return 3",
    crash: "return self.entries[9]",
    exit: "raise SystemExit(3)",
    slow: "return sum(1 for _ in range(500_000_000))",
    mistyped: &[("def interest(self)", "def interest(self, rate)")],
    features: FEATURES,
});
