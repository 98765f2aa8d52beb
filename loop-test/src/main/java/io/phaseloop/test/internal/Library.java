package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import java.util.ArrayList;
import java.util.List;

/** A library with JVM-wide hooks. Its callers take turns. */
interface Library {
    List<Library> PRESENT = present();

    /** Has the library {@linkplain LastResort#offer offer} what it would only log, unless it does so already. */
    void divertErrors();

    /** Undoes {@link #divertErrors}, but leaves a handler that the application has installed since. */
    void restoreErrors();

    /** The application's error, if the library has wrapped it to say that nobody was listening. */
    Throwable unwrap(Throwable failure);

    /** Has the library {@linkplain OutsideWork#report report} the work that it sends to threads of its own. */
    Registration watchOutsideWork();

    static boolean isLoadable(String className) {
        try {
            Class.forName(className, false, Library.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static List<Library> present() {
        List<Library> found = new ArrayList<>();
        if (isLoadable("reactor.core.publisher.Hooks")) {
            found.add(new ReactorHooks());
        }
        if (isLoadable("io.reactivex.rxjava3.plugins.RxJavaPlugins")) {
            found.add(new RxHooks());
        }
        return List.copyOf(found);
    }
}
