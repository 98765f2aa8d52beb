package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;

/** Sends back whatever it gets, on 127.0.0.1, until it is stopped. The argument is the port; by default a free one. */
public final class EchoServer {
    private EchoServer() {}

    public static void main(String[] args) {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, EchoServer::echo).listen(port);
            server.on(TcpServer.LISTENING, none -> System.out.println("Listening on 127.0.0.1:" + server.port()));
            server.on(TcpServer.ERROR, error -> System.err.println(error.getMessage()));
        });
    }

    // snippet
    static void echo(TcpSocket socket) {
        socket.on(TcpSocket.DATA, chunk -> {
            if (!socket.write(chunk)) {
                socket.pause(); // The peer reads more slowly than it writes.
            }
        });
        socket.on(TcpSocket.DRAIN, none -> socket.resume());
        socket.on(TcpSocket.ERROR, error -> System.err.println(error.getMessage()));
    }
    // end snippet
}
