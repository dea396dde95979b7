public class Crate extends Parcel {
    private boolean isInsured;

    public Crate(String town, int grams) {
        super(town, grams);
    }

    public void insure() {
        isInsured = true;
    }

    @Override
    public int price() {
        int kilograms = (grams() + 999) / 1000;
        return 400 * kilograms + (isInsured ? 250 : 0);
    }

    @Override
    public String toString() {
        return super.toString() + (isInsured ? ", insured" : "");
    }
}
