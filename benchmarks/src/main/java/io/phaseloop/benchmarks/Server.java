package io.phaseloop.benchmarks;

import java.io.IOException;

/** A server under measurement, on a loopback port. */
record Server(int port, Runnable stop) {
    static final String HOST = "127.0.0.1";

    static Server ofNode(String script) throws IOException {
        Process process = Node.start(script);
        return new Server(Integer.parseInt(Node.firstLine(process)), process::destroy);
    }
}
