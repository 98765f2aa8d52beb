package io.phaseloop.outside;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Until it is closed, collects the library's warnings that mention one loop, and keeps them off the console. */
public final class LoopWarnings implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.phaseloop");
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();

    public LoopWarnings(String loopName) {
        logger.setFilter(record -> !(record.getLevel().equals(Level.WARNING)
                && record.getMessage().contains("loop \"" + loopName + "\"")
                && messages.add(record.getMessage())));
    }

    /** Waits for the next one. */
    public String next() throws InterruptedException {
        return messages.take();
    }

    /** Takes those that have arrived. */
    public List<String> take() {
        List<String> taken = new ArrayList<>();
        messages.drainTo(taken);
        return taken;
    }

    @Override
    public void close() {
        logger.setFilter(null);
    }
}
