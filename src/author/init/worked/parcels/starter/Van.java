/**
 * Make this class Priced, at the total of its parcels, and an Iterable of them in the order in
 * which they were loaded.
 */
public class Van {
    public Van(int mostGrams) {
    }

    /** Takes the parcel unless that would overload the van, and says whether it did. */
    public boolean load(Parcel parcel) {
        return false;
    }
}
