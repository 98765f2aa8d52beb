package io.phaseloop.internal;

/** Makes the threads that may outlive the code that caused them. */
public final class Daemons {
    private Daemons() {}

    /** It inherits neither thread-locals nor a class loader from whichever thread happens to need it first. */
    public static Thread newThread(String name, Runnable body) {
        Thread thread = new Thread(null, body, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }
}
