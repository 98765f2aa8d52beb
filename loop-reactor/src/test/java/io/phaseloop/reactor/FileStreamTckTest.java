package io.phaseloop.reactor;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.fs.LoopFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** The Reactive Streams TCK on the core's bare publisher, over a real file that is read a byte at a time. */
public class FileStreamTckTest extends PublisherVerification<byte[]> {
    private PhaseLoop loop;
    private Path folder;

    public FileStreamTckTest() {
        super(new TestEnvironment(5000, 20, 20), 200);
    }

    @BeforeClass
    public void start() throws IOException {
        loop = PhaseLoop.start();
        folder = Files.createTempDirectory("tck");
    }

    @AfterClass
    public void stop() throws IOException {
        loop.close();
        try (var files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    @Override
    public Publisher<byte[]> createPublisher(long elements) {
        Path file = folder.resolve("of-" + elements);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(elements);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return publisherOf(file);
    }

    @Override
    public Publisher<byte[]> createFailedPublisher() {
        return publisherOf(folder.resolve("missing"));
    }

    @Override
    public long maxElementsFromPublisher() {
        return Integer.MAX_VALUE;
    }

    private Publisher<byte[]> publisherOf(Path file) {
        return FlowAdapters.toPublisher(loop.submit(() -> Promise.resolve(
                        LoopFiles.createReadStream(loop, file, 1).publisher()))
                .join());
    }
}
