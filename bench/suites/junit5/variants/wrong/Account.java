import java.util.ArrayList;
import java.util.List;

/** A bank account whose amounts are in cents. */
public class Account {
    private final String owner;
    private final List<Long> history = new ArrayList<>();
    private long balance;

    public Account(String owner) {
        if (owner.isBlank()) throw new IllegalArgumentException("an account needs an owner");
        this.owner = owner;
    }

    public long balance() {
        return balance;
    }

    public List<Long> history() {
        return List.copyOf(history);
    }

    public void deposit(long amount) {
        if (amount <= 0) throw new IllegalArgumentException("the amount must be positive");
        record(amount);
    }

    public void withdraw(long amount) {
        if (amount <= 0) throw new IllegalArgumentException("the amount must be positive");
        if (amount >= balance) throw new IllegalStateException("not enough money");
        record(-amount);
    }

    public void transfer(Account to, long amount) {
        withdraw(amount);
        to.deposit(amount);
    }

    public void addInterest(int percent) {
        long interest = balance * percent / 100;
        if (interest > 0) record(interest);
    }

    @Override
    public String toString() {
        return String.format("%s: %d.%d", owner, balance / 100, balance % 100);
    }

    private void record(long change) {
        balance += change;
        history.add(change);
    }
}
