import java.util.Scanner;

public class ToadsAndFrogsSolver {
    /**
     * Returns 'T' or 'F': who wins with perfect play when currentPlayer moves next. The board holds
     * 'T', 'F' and '-', and must be as it was when this method returns.
     */
    public static char getWinner(char[] board, char currentPlayer) {
        // TODO: solve this with recursion.
        return '?';
    }

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("Board position (using TF-)? ");
        char[] board = keyboard.nextLine().trim().toCharArray();
        System.out.print("Current player (T/F)? ");
        char currentPlayer = keyboard.nextLine().trim().charAt(0);
        System.out.println("Winner: " + getWinner(board, currentPlayer));
    }
}
