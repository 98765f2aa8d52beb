package io.phaseloop.stream.internal;

import java.io.IOException;

/** Where a {@link WritableSide} puts its bytes: a socket or a file. Loop thread only. */
public interface Outlet {
    /**
     * Returns true if the system has taken the whole batch at once. Otherwise the outlet {@linkplain Batch#keep() keeps}
     * it, and calls {@link WritableSide#completed} later, even if the stream is destroyed.
     */
    boolean send(Batch batch) throws IOException;

    /** All data is sent and no more will come. The outlet calls {@link WritableSide#shutDown()}, now or later. */
    void shutDown();

    /** FINISH has been emitted. */
    void afterFinish();

    /** The exception for a write that is refused or given up. */
    IOException refusal(String why);

    /** What to tell whoever writes after the end. */
    default String adviceAfterEnd() {
        return "Write everything before calling end().";
    }

    /** The stream will be destroyed with this cause once its waiting data is sent. */
    default void failing(Throwable cause) {}
}
