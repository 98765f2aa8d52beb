package io.phaseloop.net;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.Settled;
import io.phaseloop.spi.IoPort;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A host and port as the user gave them, and the way from there to addresses. */
record Endpoint(String host, int port) {
    /** Nothing outside this machine can reach it, which makes it the safe default. */
    static final String LOOPBACK = "127.0.0.1";

    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern IPV4 =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)");

    static Endpoint checked(String method, String host, int port, int lowestPort) {
        if (required(host, method, "host").isBlank()) {
            throw new IllegalArgumentException(method + "() was given an empty host. Pass a name or an IP address.");
        }
        if (port < lowestPort || port > HIGHEST_PORT) {
            throw new IllegalArgumentException(method + "() was given port " + port + ". Pass one from " + lowestPort
                    + " to " + HIGHEST_PORT + ".");
        }
        return new Endpoint(host, port);
    }

    static Endpoint of(InetSocketAddress address) {
        return new Endpoint(address.getAddress().getHostAddress(), address.getPort());
    }

    /** Without this, the JDK would serve IPv4 from an IPv6 socket, and 0.0.0.0 would mean :: as well. */
    static ProtocolFamily familyOf(InetSocketAddress address) {
        return address.getAddress() instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6;
    }

    /** Adds what was being done, which the JDK's message leaves out, and keeps the types that callers test for. */
    static IOException explain(String attempt, Throwable cause) {
        String message = attempt + ": " + (cause.getMessage() == null ? cause.toString() : cause.getMessage());
        IOException explained;
        if (cause instanceof ConnectException) {
            explained = new ConnectException(message);
        } else if (cause instanceof BindException) {
            explained = new BindException(message);
        } else if (cause instanceof UnknownHostException) {
            explained = new UnknownHostException(message);
        } else {
            explained = new SocketException(message);
        }
        explained.initCause(cause);
        return explained;
    }

    /** Answers at once for an IP address. A name is looked up off the loop, and answered in the poll phase. */
    void resolve(IoPort loop, Consumer<Settled<List<InetSocketAddress>>> onDone) {
        if (!isIpv6() && !IPV4.matcher(host).matches()) {
            loop.offload(IoPort.Work.LOOKUP, "lookup of " + host, this::addresses, onDone, unused -> {});
            return;
        }
        Settled<List<InetSocketAddress>> parsed;
        try {
            parsed = new Settled.Fulfilled<>(addresses());
        } catch (UnknownHostException malformed) {
            parsed = new Settled.Rejected<>(malformed);
        }
        onDone.accept(parsed);
    }

    private List<InetSocketAddress> addresses() throws UnknownHostException {
        return Arrays.stream(InetAddress.getAllByName(bracketedHost()))
                .map(address -> new InetSocketAddress(address, port))
                .toList();
    }

    private boolean isIpv6() {
        return host.contains(":");
    }

    /** The JDK never looks up a host in brackets: it parses or refuses it. */
    private String bracketedHost() {
        return isIpv6() && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    @Override
    public String toString() {
        return bracketedHost() + ":" + port;
    }
}
