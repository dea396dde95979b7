/** Wrong on purpose: a piece may hop over any square. */
public class ToadsAndFrogsSolver {
    public static char getWinner(char[] board, char currentPlayer) {
        return wins(new String(board), currentPlayer == 'T') == (currentPlayer == 'T') ? 'T' : 'F';
    }

    private static boolean wins(String board, boolean toads) {
        // Each move reverses one of these stretches of the board.
        for (String move : (toads ? "T- TF- TT- T--" : "-F -TF -FF --F").split(" ")) {
            for (int at = board.indexOf(move); at >= 0; at = board.indexOf(move, at + 1)) {
                String moved = new StringBuilder(move).reverse().toString();
                if (!wins(board.substring(0, at) + moved + board.substring(at + move.length()), !toads)) {
                    return true;
                }
            }
        }
        return false;
    }
}
