import java.util.Scanner;

/** Read a count and then that many numbers. Print the largest. */
public class Largest {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
    }
}
