import java.util.Scanner;

/** Reads a count and that many numbers, and prints the largest. */
public class Largest {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        int largest = in.nextInt();
        for (int read = 1; read < count; read++) largest = Math.max(largest, in.nextInt());
        System.out.println(largest);
    }
}
