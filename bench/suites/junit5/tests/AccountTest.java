import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private Account account;

    @BeforeEach
    void open() {
        account = new Account("Ada");
    }

    @Test
    @DisplayName("A new account is empty")
    void startsEmpty() {
        assertEquals(0, account.balance());
        assertTrue(account.history().isEmpty());
    }

    @Test
    void needsAnOwner() {
        assertThrows(IllegalArgumentException.class, () -> new Account(" "));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 250, 5_000_000_000L})
    void takesADeposit(long amount) {
        account.deposit(amount);
        assertEquals(amount, account.balance());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -5})
    void refusesADeposit(long amount) {
        assertThrows(IllegalArgumentException.class, () -> account.deposit(amount));
    }

    @ParameterizedTest(name = "{1}% of {0}")
    @CsvSource({"1000, 5, 1050", "99, 1, 99", "200, 100, 400"})
    void earnsInterest(long amount, int percent, long expected) {
        account.deposit(amount);
        account.addInterest(percent);
        assertEquals(expected, account.balance());
    }

    @Test
    void addsUpManyDeposits() {
        for (int amount = 1; amount <= 1000; amount++) account.deposit(amount);
        assertEquals(500_500, account.balance());
    }

    @Nested
    class WithMoney {
        @BeforeEach
        void fill() {
            account.deposit(1205);
        }

        @Test
        void paysOut() {
            account.withdraw(205);
            assertEquals(1000, account.balance());
        }

        @Test
        @DisplayName("The whole balance can be withdrawn")
        void paysOutAll() {
            account.withdraw(1205);
            assertEquals(0, account.balance());
        }

        @Test
        void refusesAnOverdraft() {
            assertThrows(IllegalStateException.class, () -> account.withdraw(1206));
            assertEquals(1205, account.balance());
        }

        @Test
        void refusesANegativeWithdrawal() {
            assertThrows(IllegalArgumentException.class, () -> account.withdraw(-1));
        }

        @Test
        void transfers() {
            Account other = new Account("Bo");
            account.transfer(other, 5);
            assertAll(() -> assertEquals(1200, account.balance()), () -> assertEquals(5, other.balance()));
        }

        @Test
        void transfersNothingOnFailure() {
            Account other = new Account("Bo");
            assertThrows(IllegalStateException.class, () -> account.transfer(other, 9999));
            assertEquals(0, other.balance());
        }

        @Test
        void keepsAHistory() {
            account.withdraw(5);
            assertEquals(List.of(1205L, -5L), account.history());
        }

        @Test
        void guardsItsHistory() {
            List<Long> earlier = account.history();
            account.deposit(1);
            assertEquals(1, earlier.size());
        }

        @Test
        void showsCents() {
            assertEquals("Ada: 12.05", account.toString());
        }
    }
}
