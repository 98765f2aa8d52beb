package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;

/**
 * Why nextTick exists. {@code listen} binds at once, but emits by nextTick: late enough for a listener that is added
 * after the call, and early enough to come before any microtask or connection.
 */
public final class ListeningFirst {
    private ListeningFirst() {}

    public static void main(String[] args) {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0);
            TcpSocket.connect(loop, server.port()).resume();
            loop.queueMicrotask(() -> System.out.println("microtask"));
            server.on(TcpServer.LISTENING, none -> System.out.println("listening"));
            server.on(TcpServer.CONNECTION, socket -> {
                System.out.println("connection");
                socket.end();
                server.close();
            });
            System.out.println("sync end");
        });
    }
}
