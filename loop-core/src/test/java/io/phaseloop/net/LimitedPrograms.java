package io.phaseloop.net;

import static io.phaseloop.net.TcpSocket.DATA;
import static io.phaseloop.net.TcpSocket.DRAIN;
import static io.phaseloop.net.TcpSocket.END;
import static io.phaseloop.net.TcpSocket.ERROR;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.LoopFiles;
import java.io.File;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;

/** The programs of {@link LimitedJvmTest}. Each prints what it saw. */
final class LimitedPrograms {
    private LimitedPrograms() {}

    public static void main(String[] args) throws IOException {
        switch (args[0]) {
            case "names" -> names();
            case "descriptors" -> descriptors();
            case "leaks" -> leaks(Path.of(args[1]));
            case "thousand" -> thousand();
            case "gibibyte" -> gibibyte();
            case "flood" -> flood();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void names() {
        PhaseLoop.run(loop -> {
            TcpSocket.connect(loop, 1, "unknown.test").on(ERROR, LimitedPrograms::printAttempt);
            loop.nextTick(() -> System.out.println(loop.activeResources().get(0)));
        });
        PhaseLoop.run(loop -> new TcpServer(loop).listen(0, "unknown.test").on(ERROR, LimitedPrograms::printAttempt));
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, TcpSocket::end).listen(0, "one.test");
            server.on(TcpServer.LISTENING, none -> {
                System.out.println(
                        "listening on " + server.address().getAddress().getHostAddress());
                TcpSocket.connect(loop, server.port(), "two.test", socket -> {
                    System.out.println("connected to "
                            + socket.remoteAddress().getAddress().getHostAddress());
                    socket.on(END, ended -> server.close());
                });
            });
        });
    }

    private static void printAttempt(Throwable error) {
        System.out.println(
                error.getClass().getSimpleName() + ": " + error.getMessage().split(": ", 2)[0]);
    }

    private static void descriptors() {
        AtomicInteger errors = new AtomicInteger();
        List<SocketChannel> held = new ArrayList<>();
        PhaseLoop.run(loop -> {
            AtomicInteger waiting = new AtomicInteger(5);
            TcpServer server = new TcpServer(loop).listen(0);
            for (int i = 0; i < waiting.get(); i++) {
                held.add(Loopback.blockingClient(server.port()));
            }
            server.on(TcpServer.CONNECTION, socket -> {
                socket.destroy();
                if (waiting.decrementAndGet() == 0) {
                    System.out.println("accepted all");
                    server.close();
                }
            });
            server.on(ERROR, error -> {
                errors.incrementAndGet();
                System.out.println("error: " + error.getCause().getMessage());
                long before = loop.metrics().iterations();
                Runnable relieve = () -> {
                    System.out.println("spun: " + (loop.metrics().iterations() - before > 100));
                    held.forEach(LimitedPrograms::close);
                };
                loop.setTimeout(relieve, 350);
            });
            useUpDescriptors(held);
        });
        System.out.println("errors: " + errors);
    }

    private static void useUpDescriptors(List<SocketChannel> held) {
        try {
            while (true) {
                held.add(SocketChannel.open());
            }
        } catch (IOException noneLeft) {
            // As intended.
        }
    }

    private static void close(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void leaks(Path folder) throws IOException {
        Path file = Files.write(folder.resolve("file"), new byte[200_000]);
        try (SocketChannel refusing = Loopback.refusing()) {
            int port = refusing.socket().getLocalPort();
            PhaseLoop.run(loop -> faults(loop, port, file));
            long atStart = openDescriptors();
            PhaseLoop.run(loop -> {
                new TcpServer(loop).listen(0).unref();
                long before = openDescriptors();
                faults(loop, port, file);
                // A lingering socket does not keep the loop alive. It reads its peer's end in one more poll phase, and
                // the JDK gives up its descriptor in the next.
                Runnable report = () -> System.out.println("leaked while running: " + (openDescriptors() - before));
                loop.onceBeforeExit(() -> loop.setImmediate(() -> loop.setImmediate(report)));
            });
            // Left open: by a loop that runs dry, and by one that is aborted.
            PhaseLoop.run(loop -> {
                Loopback.pair(loop, TcpSocket::unref).unref();
                LoopFiles.createReadStream(loop, file);
            });
            try {
                PhaseLoop.run(loop -> {
                    LoopFiles.createReadStream(loop, file);
                    loop.onceBeforeExit(() -> Loopback.pair(loop, peer -> peer.destroy(new IllegalStateException())));
                });
            } catch (IllegalStateException aborted) {
                System.out.println("leaked at the end: " + (openDescriptors() - atStart));
            }
        }
    }

    private static void faults(PhaseLoop loop, int refusingPort, Path file) {
        for (int i = 0; i < 10; i++) {
            TcpSocket.connect(loop, refusingPort).on(ERROR, expected -> {});
            TcpSocket.connect(loop, 1, "unknown.test").on(ERROR, expected -> {});
            TcpServer first = new TcpServer(loop).listen(0);
            new TcpServer(loop).listen(first.port()).on(ERROR, expected -> first.close());
            Loopback.pair(loop, Loopback::reset).on(ERROR, expected -> {});
            TcpSocket ended = Loopback.pair(loop, TcpSocket::resume);
            ended.on(ERROR, expected -> {});
            ended.end("early");
            ended.write("late");
            for (Path path : List.of(file.resolveSibling("missing"), file.getParent(), file)) {
                LoopFiles.readFile(loop, path, (error, bytes) -> {});
                var stream = LoopFiles.createReadStream(loop, path);
                stream.on(ERROR, expected -> {});
                stream.on(DATA, chunk -> stream.close());
                loop.nextTick(LoopFiles.createReadStream(loop, file)::close);
            }
        }
    }

    /** Only sockets, selectors and the test's files: the JVM opens others of its own for a moment. */
    private static long openDescriptors() {
        long count = 0;
        for (File link : new File("/proc/self/fd").listFiles()) {
            try {
                String target = Files.readSymbolicLink(link.toPath()).toString();
                count += target.startsWith("/proc") || target.startsWith("/sys") ? 0 : 1;
            } catch (IOException closedMeanwhile) {
                // The listing's own descriptor.
            }
        }
        return count;
    }

    private static void thousand() {
        int clients = 1000;
        AtomicInteger intact = new AtomicInteger();
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, LimitedPrograms::echo).listen(0);
            List<TcpSocket> sockets = new ArrayList<>();
            for (int i = 0; i < clients; i++) {
                sockets.add(TcpSocket.connect(loop, server.port()));
            }
            server.on(TcpServer.CONNECTION, peer -> {
                if (server.connectionCount() == clients) {
                    System.out.println("open at once: " + server.connectionCount());
                    server.close();
                    for (int i = 0; i < clients; i++) {
                        converse(sockets.get(i), new Random(i), intact);
                    }
                }
            });
        });
        System.out.println("intact: " + intact);
    }

    /** Sends 30 messages, each once the one before has come back. */
    private static void converse(TcpSocket socket, Random random, AtomicInteger intact) {
        CRC32 sent = new CRC32();
        CRC32 received = new CRC32();
        AtomicInteger rounds = new AtomicInteger(30);
        AtomicInteger awaited = new AtomicInteger();
        Runnable send = () -> {
            byte[] message = new byte[1 + random.nextInt(16_000)];
            random.nextBytes(message);
            sent.update(message);
            awaited.set(message.length);
            socket.write(message);
            if (rounds.decrementAndGet() == 0) {
                socket.end();
            }
        };
        socket.on(DATA, chunk -> {
            received.update(chunk);
            if (awaited.addAndGet(-chunk.length) == 0 && rounds.get() > 0) {
                send.run();
            }
        });
        socket.on(END, none -> intact.addAndGet(rounds.get() == 0 && sent.getValue() == received.getValue() ? 1 : 0));
        send.run();
    }

    private static void gibibyte() {
        CRC32 sent = new CRC32();
        CRC32 received = new CRC32();
        AtomicLong count = new AtomicLong();
        PhaseLoop.run(loop -> {
            TcpSocket writer = Loopback.pair(
                    loop,
                    reader -> reader.on(DATA, chunk -> {
                        received.update(chunk);
                        long before = count.getAndAdd(chunk.length);
                        if (before >> 20 != count.get() >> 20) {
                            reader.pause();
                            loop.setTimeout(reader::resume, 2);
                        }
                    }));
            Random random = new Random(1);
            byte[] block = new byte[1 << 18];
            random.nextBytes(block);
            AtomicInteger blocks = new AtomicInteger(1 << 12);
            Runnable fill = () -> {
                boolean room = true;
                while (room && blocks.getAndDecrement() > 0) {
                    block[random.nextInt(block.length)]++;
                    sent.update(block);
                    room = writer.write(block);
                }
                if (room) {
                    writer.end();
                }
            };
            writer.on(DRAIN, none -> fill.run());
            fill.run();
        });
        System.out.println("received: " + count);
        System.out.println("intact: " + (sent.getValue() == received.getValue()));
    }

    /** Half of the peers meet an echo, and half a socket that nobody reads. */
    private static void flood() {
        AtomicLong mostWaiting = new AtomicLong();
        PhaseLoop.run(loop -> {
            for (int i = 0; i < 20; i++) {
                boolean echoes = i % 2 == 0;
                TcpSocket flooder = Loopback.pair(loop, peer -> {
                    peer.on(ERROR, expected -> {});
                    if (echoes) {
                        echo(peer);
                        peer.on(DATA, chunk -> mostWaiting.accumulateAndGet(peer.writableLength(), Math::max));
                    }
                    loop.setTimeout(peer::destroy, 3000);
                });
                flooder.on(ERROR, expected -> {});
                Loopback.flood(flooder);
            }
        });
        System.out.println("bounded: " + (mostWaiting.get() > 0 && mostWaiting.get() <= 128 * 1024));
    }

    private static void echo(TcpSocket socket) {
        socket.on(DATA, chunk -> {
            if (!socket.write(chunk)) {
                socket.pause();
            }
        });
        socket.on(DRAIN, none -> socket.resume());
    }
}
