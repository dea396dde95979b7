/** Finds who wins Toads and Frogs with perfect play. Toads go right and frogs go left. */
public class ToadsAndFrogsSolver {
    /** Tries each move on the board itself, and takes it back before going on. */
    public static char getWinner(char[] board, char currentPlayer) {
        char opponent = currentPlayer == 'T' ? 'F' : 'T';
        int forward = currentPlayer == 'T' ? 1 : -1;
        for (int from = 0; from < board.length; from++) {
            int to = holds(board, from + forward, opponent) ? from + 2 * forward : from + forward;
            if (board[from] == currentPlayer && holds(board, to, '-')) {
                swap(board, from, to);
                char winner = getWinner(board, opponent);
                swap(board, from, to);
                if (winner == currentPlayer) {
                    return currentPlayer;
                }
            }
        }
        return opponent;
    }

    private static boolean holds(char[] board, int square, char piece) {
        return square >= 0 && square < board.length && board[square] == piece;
    }

    private static void swap(char[] board, int first, int second) {
        char piece = board[first];
        board[first] = board[second];
        board[second] = piece;
    }
}
