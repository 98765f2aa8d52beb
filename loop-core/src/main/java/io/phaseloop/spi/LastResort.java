package io.phaseloop.spi;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.LoopPort;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * For test tools: turns what a library would only log, such as an error with no subscriber to hear it, into an uncaught
 * exception of a loop. Any thread may use it.
 */
public final class LastResort {
    private static final List<Library> libraries = ServiceLoader.load(Library.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    private static final List<Route> routes = new CopyOnWriteArrayList<>();

    /** In place while there is any route. Guarded by the class's lock. */
    private static final List<Registration> diversions = new ArrayList<>();

    private LastResort() {}

    /**
     * Until the registration is closed, the loop gets such errors from every adapter on the class or module path: those
     * on its thread and, while it is the only routed loop, those on any other. Several loops may be routed at once.
     */
    public static synchronized Registration routeTo(PhaseLoop loop) {
        Route route = new Route(required(loop, "routeTo", "loop"));
        if (routes.isEmpty()) {
            libraries.forEach(library -> diversions.add(library.divert()));
        }
        routes.add(route);
        return route;
    }

    /** Reports the failure to the loop that it is routed to. Returns false if there is none. */
    public static boolean offer(Throwable failure) {
        List<Route> all = List.copyOf(routes);
        for (int newest = all.size() - 1; newest >= 0; newest--) {
            PhaseLoop loop = all.get(newest).loop;
            if (loop.inLoop() || all.stream().allMatch(route -> route.loop == loop)) {
                LoopPort.of(loop).reportUncaught(failure);
                return true;
            }
        }
        return false;
    }

    private static synchronized void remove(Route route) {
        if (routes.remove(route) && routes.isEmpty()) {
            diversions.forEach(Registration::close);
            diversions.clear();
        }
    }

    /** The service that an adapter provides. */
    public interface Library {
        /** Has the library's JVM-wide handlers {@linkplain #offer offer} their errors, until the result is closed. */
        Registration divert();
    }

    private static final class Route implements Registration {
        private final PhaseLoop loop;

        Route(PhaseLoop loop) {
            this.loop = loop;
        }

        @Override
        public void close() {
            remove(this);
        }
    }
}
