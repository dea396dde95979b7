import static org.junit.Assert.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Homework 3's own cases, one a line: the kind, the arguments and the answer. */
@RunWith(Parameterized.class)
public class Homework3Test {
    private final String[] words;

    public Homework3Test(String line) {
        words = line.split(" ");
    }

    @Parameterized.Parameters
    public static List<Object> lines() throws IOException {
        return new ArrayList<>(Files.readAllLines(Path.of(System.getProperty("cases"))));
    }

    @Test(timeout = 10_000)
    public void answers() {
        String answer = switch (words[0]) {
            case "catalan" -> Long.toString(Catalan.c(Integer.parseInt(words[1])));
            case "pig" -> Integer.toString(PigRollSequences.getNumSequences(Integer.parseInt(words[1])));
            case "toads" -> winner();
            default -> lastWordPrinted();
        };
        assertEquals(words[words.length - 1], answer);
    }

    private String winner() {
        char[] board = words[1].toCharArray();
        char winner = ToadsAndFrogsSolver.getWinner(board, words[2].charAt(0));
        assertEquals(words[1], String.valueOf(board));
        return String.valueOf(winner);
    }

    private String lastWordPrinted() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        System.setIn(new ByteArrayInputStream(String.join("\n", words[1], words[2], "").getBytes()));
        ToadsAndFrogsSolver.main(new String[0]);
        String text = printed.toString().strip();
        return text.substring(text.lastIndexOf(' ') + 1);
    }
}
