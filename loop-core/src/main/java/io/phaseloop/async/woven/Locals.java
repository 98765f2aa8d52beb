package io.phaseloop.async.woven;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values that a suspended body needs again. The first few are fields, so that most calls allocate no array: woven
 * code passes constant indexes, and the JIT compiler reduces each switch to one access.
 */
abstract class Locals {
    private static final int REFERENCE_FIELDS = 4;
    private static final int NUMBER_FIELDS = 2;

    private @Nullable Object reference0;
    private @Nullable Object reference1;
    private @Nullable Object reference2;
    private @Nullable Object reference3;
    private long number0;
    private long number1;
    private @Nullable Object @Nullable [] moreReferences;
    private long @Nullable [] moreNumbers;
    private int referencesInUse;

    final @Nullable Object getReference(int index) {
        return switch (index) {
            case 0 -> reference0;
            case 1 -> reference1;
            case 2 -> reference2;
            case 3 -> reference3;
            default -> requireNonNull(moreReferences)[index - REFERENCE_FIELDS];
        };
    }

    /** Most locals are the same at each await of a loop, and a store would cost the collector's barrier. */
    @SuppressWarnings("ReferenceEquality")
    final void setReference(int index, @Nullable Object value) {
        if (index >= REFERENCE_FIELDS) {
            setFurtherReference(index - REFERENCE_FIELDS, value);
        } else if (getReference(index) != value) {
            switch (index) {
                case 0 -> reference0 = value;
                case 1 -> reference1 = value;
                case 2 -> reference2 = value;
                default -> reference3 = value;
            }
        }
    }

    final long getNumber(int index) {
        return switch (index) {
            case 0 -> number0;
            case 1 -> number1;
            default -> requireNonNull(moreNumbers)[index - NUMBER_FIELDS];
        };
    }

    final void setNumber(int index, long bits) {
        switch (index) {
            case 0 -> number0 = bits;
            case 1 -> number1 = bits;
            default -> setFurtherNumber(index - NUMBER_FIELDS, bits);
        }
    }

    /** Lets go of all but the first references, which an earlier suspension may have left. */
    final void keepOnly(int references) {
        for (int index = references; index < referencesInUse; index++) {
            setReference(index, null);
        }
        referencesInUse = references;
    }

    private void setFurtherReference(int index, @Nullable Object value) {
        if (moreReferences == null) {
            moreReferences = new Object[roomFor(index)];
        } else if (index >= moreReferences.length) {
            moreReferences = Arrays.copyOf(moreReferences, roomFor(index));
        }
        moreReferences[index] = value;
    }

    private void setFurtherNumber(int index, long bits) {
        if (moreNumbers == null) {
            moreNumbers = new long[roomFor(index)];
        } else if (index >= moreNumbers.length) {
            moreNumbers = Arrays.copyOf(moreNumbers, roomFor(index));
        }
        moreNumbers[index] = bits;
    }

    private static int roomFor(int index) {
        return 2 * index + 4;
    }
}
