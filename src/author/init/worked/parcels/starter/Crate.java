/** A crate costs 400 cents for each kilogram or part of one. */
public class Crate extends Parcel {
    public Crate(String town, int grams) {
        super(town, grams);
    }

    /** Adds 250 cents, once. The crate then reads like "900 g to Perth, insured". */
    public void insure() {
    }

    @Override
    public int price() {
        return 0;
    }
}
