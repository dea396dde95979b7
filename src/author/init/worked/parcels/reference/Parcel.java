public abstract class Parcel implements Priced {
    private final String town;
    private final int grams;

    protected Parcel(String town, int grams) {
        if (grams <= 0) {
            throw new IllegalArgumentException("a parcel must weigh something");
        }
        this.town = town;
        this.grams = grams;
    }

    public int grams() {
        return grams;
    }

    @Override
    public String toString() {
        return grams + " g to " + town;
    }
}
