import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

public class Van implements Priced, Iterable<Parcel> {
    private final List<Parcel> parcels = new ArrayList<>();
    private int gramsLeft;

    public Van(int mostGrams) {
        gramsLeft = mostGrams;
    }

    public boolean load(Parcel parcel) {
        if (parcel.grams() > gramsLeft) {
            return false;
        }
        gramsLeft -= parcel.grams();
        parcels.add(parcel);
        return true;
    }

    @Override
    public int price() {
        int total = 0;
        for (Parcel parcel : parcels) {
            total += parcel.price();
        }
        return total;
    }

    @Override
    public Iterator<Parcel> iterator() {
        return parcels.iterator();
    }
}
