public class Letter extends Parcel {
    public Letter(String town, int grams) {
        super(town, grams);
    }

    @Override
    public int price() {
        return grams() <= 50 ? 80 : 150;
    }
}
