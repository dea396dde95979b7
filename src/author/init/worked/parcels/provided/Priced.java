/** Anything that the post office charges for. */
public interface Priced {
    /** The charge, in cents. */
    int price();
}
