package io.phaseloop.test;

/** Checks the numbers that users give to options and annotations. */
final class Options {
    private Options() {}

    static void atLeast(long least, long given, String name) {
        if (given < least) {
            throw new IllegalArgumentException(name + " is " + given + ". Pass at least " + least + ".");
        }
    }
}
