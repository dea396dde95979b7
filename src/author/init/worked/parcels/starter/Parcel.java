/** What letters and crates have in common. Keep all your fields private. */
public abstract class Parcel implements Priced {
    /** Throws IllegalArgumentException unless the weight is above 0. */
    protected Parcel(String town, int grams) {
    }

    public int grams() {
        return 0;
    }

    /** Such as "20 g to Perth". */
    @Override
    public String toString() {
        return "";
    }
}
