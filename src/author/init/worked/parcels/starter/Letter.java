/** A letter costs 80 cents up to 50 grams, and 150 cents above that. */
public class Letter extends Parcel {
    public Letter(String town, int grams) {
        super(town, grams);
    }

    @Override
    public int price() {
        return 0;
    }
}
