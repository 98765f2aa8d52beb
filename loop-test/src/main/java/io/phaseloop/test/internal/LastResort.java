package io.phaseloop.test.internal;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.TestKit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.regex.Pattern;

/**
 * Turns what a library would only log into an uncaught exception of a test's loop. Any thread may use it.
 *
 * <p>An error on a loop's thread is that loop's. One on any other thread names no test, so it goes to a loop only while
 * no other test can be running.
 */
public final class LastResort implements TestKit {
    private static final Pattern JUNIT_WORKER = Pattern.compile("junit-\\d+-worker-\\d+");

    /** Newest first. Changed under the class's lock. */
    private static final List<Route> routes = new CopyOnWriteArrayList<>();

    public LastResort() {}

    @Override
    public Registration routeErrorsTo(PhaseLoop loop) {
        Route route = new Route(loop);
        synchronized (LastResort.class) {
            Library.PRESENT.forEach(Library::divertErrors);
            routes.add(0, route);
        }
        return route;
    }

    public static Throwable unwrap(Throwable failure) {
        Throwable unwrapped = failure;
        for (Library library : Library.PRESENT) {
            unwrapped = library.unwrap(unwrapped);
        }
        return unwrapped;
    }

    /** Reports the failure to the loop that it belongs to. Returns false if there is none. */
    static boolean offer(Throwable failure) {
        List<Route> all = List.copyOf(routes);
        var owner = all.stream()
                .filter(route -> route.loop.inLoop())
                .findFirst()
                .or(() -> all.stream().findFirst().filter(newest -> newest.isAloneAmong(all)));
        owner.ifPresent(route -> LoopPort.of(route.loop).reportUncaught(unwrap(failure)));
        return owner.isPresent();
    }

    private static synchronized void remove(Route route) {
        if (routes.remove(route) && routes.isEmpty()) {
            Library.PRESENT.forEach(Library::restoreErrors);
        }
    }

    private static final class Route implements Registration {
        private final PhaseLoop loop;
        private final Thread test = Thread.currentThread();

        Route(PhaseLoop loop) {
            this.loop = loop;
        }

        /** JUnit runs tests on the threads of a pool only in parallel mode. */
        boolean isAloneAmong(List<Route> all) {
            boolean parallel = test instanceof ForkJoinWorkerThread
                    || JUNIT_WORKER.matcher(test.getName()).matches();
            return !parallel && all.stream().allMatch(other -> other.test.equals(test));
        }

        @Override
        public void close() {
            remove(this);
        }
    }
}
